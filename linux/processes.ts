import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtFile } from "../core/built-file.ts";
import type { InspectorAddress } from "./inspector/socket.ts";
import { screenSize, type HostOptions } from "./messages.ts";

export const cookieKind = "MIT-MAGIC-COOKIE-1";

/** One Xauthority entry, for any address and display. */
function authorityFor(cookie: Buffer): Buffer {
  const field = (bytes: Buffer): Buffer => Buffer.concat([Buffer.of(0, bytes.length), bytes]);
  const fields = [Buffer.of(), Buffer.of(), Buffer.from(cookieKind), cookie].map(field);
  return Buffer.concat([Buffer.of(0xff, 0xff), ...fields]);
}

/** Xvfb and the host. Should ATL be killed, the host sees its stdin end, and Xvfb its last client leave. */
export class Processes {
  readonly cookie = randomBytes(16);
  readonly host: ChildProcessWithoutNullStreams;
  /** Resolves with the cause when either ends. */
  readonly ended: Promise<string>;
  readonly #xvfb: ChildProcess;
  readonly #scratchFolder = mkdtempSync(join(tmpdir(), "atl-x-"));
  readonly #exits: Promise<string>[];
  #lastOutput = "";

  constructor(inspector: InspectorAddress, options: Omit<HostOptions, "scratchFolder">) {
    const authority = join(this.#scratchFolder, "authority");
    writeFileSync(authority, authorityFor(this.cookie), { mode: 0o600 });
    const screen = `${screenSize.width}x${screenSize.height}x24`;
    const flags = `-displayfd 1 -screen 0 ${screen} -nolisten tcp -terminate -r -s 0`;
    // In groups of their own, so that Ctrl-C leaves ATL time to save its sessions.
    this.#xvfb = spawn("Xvfb", [...flags.split(" "), "-auth", authority], { detached: true });
    const hostOptions: HostOptions = { ...options, scratchFolder: this.#scratchFolder };
    this.host = spawn("gjs", ["-m", builtFile("webkit-host.js"), JSON.stringify(hostOptions)], {
      detached: true,
      stdio: ["pipe", "pipe", "pipe", this.#xvfb.pid ? this.#xvfb.stdout : "ignore"],
      env: {
        ...process.env,
        XAUTHORITY: authority,
        // The sandbox leaves a folder here for each process that it starts.
        XDG_RUNTIME_DIR: this.#scratchFolder,
        WEBKIT_INSPECTOR_SERVER: `${inspector.host}:${inspector.port}`,
        WEBKIT_INSPECTOR_HTTP_SERVER: undefined,
        ATL_TOKEN: undefined,
        // OpenGL is emulated here, so it only puts the layers together.
        WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1",
        // Most of a page's code has run its course before an optimising compile would end, which only takes its CPU.
        JSC_thresholdForOptimizeAfterWarmUp: "10000",
        JSC_thresholdForOptimizeAfterLongWarmUp: "10000",
        // Without these, GTK starts D-Bus and accessibility daemons that outlive it.
        DBUS_SESSION_BUS_ADDRESS: "disabled:",
        NO_AT_BRIDGE: "1",
        // The user's desktop must not decide the display, scale or input method.
        GDK_BACKEND: "x11",
        GDK_SCALE: "1",
        GDK_DPI_SCALE: "1",
        GTK_IM_MODULE: "gtk-im-context-simple",
        GSETTINGS_BACKEND: "memory",
        GIO_USE_VFS: "local",
      },
    }) as ChildProcessWithoutNullStreams;
    this.host.stdin.on("error", () => this.host.stdin.destroy());
    const [xvfb, host] = [this.#watch(this.#xvfb, "Xvfb"), this.#watch(this.host, "The WebKit host")];
    this.#exits = [xvfb, host];
    // Xvfb leaves of its own accord after the host, whose end is then the cause.
    this.ended = Promise.race([xvfb.then((cause) => (this.#xvfb.exitCode === 0 ? host : cause)), host]);
  }

  /** The end of what the two wrote to stderr, to explain a failed start. */
  get lastOutput(): string {
    return this.#lastOutput.trim();
  }

  async stop(): Promise<void> {
    try {
      // The group has the web and network processes too. They keep nothing on disk.
      if (this.host.pid) process.kill(-this.host.pid, "SIGKILL");
    } catch {
      // All of them have already ended.
    }
    // Unlike SIGKILL, this lets it remove its socket.
    this.#xvfb.kill("SIGTERM");
    this.#xvfb.kill("SIGCONT");
    await Promise.all([
      ...this.#exits,
      rm(this.#scratchFolder, { recursive: true, force: true, maxRetries: 3 }),
    ]);
  }

  #watch(child: ChildProcess, name: string): Promise<string> {
    child.stderr?.on("data", (chunk) => (this.#lastOutput = `${this.#lastOutput}${chunk}`.slice(-500)));
    return new Promise((resolve) => {
      child.on("error", (error) => resolve(`${name} could not run (${error.message})`));
      child.on("exit", (status, signal) => resolve(`${name} ended (${signal ?? `status ${status}`})`));
    });
  }
}
