import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

const graceMs = 2000;

/**
 * Becomes the command, beside a watcher that ends their process group when ATL's end of pipe 3 closes.
 * The watcher is there first, so no moment of `kill -9` leaves the command running.
 */
const watched = `(trap '' INT TERM; read -r _ <&3; kill -s TERM 0; sleep 2; kill -s KILL 0) >/dev/null 2>&1 &
exec "$@" 3<&-`;

interface Options {
  env?: Record<string, string>;
  /** Each line of its output and its errors. */
  onLine(line: string): void;
}

/** A long-running command that, with all its children, never outlives ATL. */
export class BackgroundProcess {
  /** Its exit code, which is `null` if a signal ended it or it never started. */
  readonly ended: Promise<number | null>;
  #pid: number | undefined;

  constructor(command: string, args: string[], options: Options) {
    const child = spawn("/bin/sh", ["-c", watched, "atl-watcher", command, ...args], {
      env: { ...process.env, ...options.env },
      detached: true,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
    this.#pid = child.pid;
    const outputs = [child.stdout, child.stderr] as Readable[];
    for (const input of outputs) {
      createInterface({ input }).on("line", (line) => options.onLine(line));
    }
    child.on("error", (error) => options.onLine(`error: ${error.message}`));
    child.on("exit", () => {
      this.signal("SIGKILL");
      this.#pid = undefined;
      // A daemon that it started may hold its output open for good.
      setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), 500).unref();
    });
    this.ended = new Promise((resolve) =>
      child.on("close", (code) => resolve(child.pid === undefined ? null : code)),
    );
  }

  /** Goes to its whole process group. */
  signal(name: NodeJS.Signals): void {
    try {
      if (this.#pid !== undefined) process.kill(-this.#pid, name);
    } catch {
      // The group is already empty.
    }
  }

  async stop(): Promise<void> {
    this.signal("SIGTERM");
    const force = setTimeout(() => this.signal("SIGKILL"), graceMs);
    await this.ended;
    clearTimeout(force);
  }
}
