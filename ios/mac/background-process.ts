import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { onCrash } from "./on-crash.ts";

const graceMs = 2000;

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
    const child = spawn(command, args, {
      env: { ...process.env, ...options.env },
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#pid = child.pid;
    const dismiss = child.pid === undefined ? undefined : onCrash("endProcessGroup", String(child.pid));
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => options.onLine(line));
    }
    child.on("error", (error) => options.onLine(`error: ${error.message}`));
    child.on("exit", () => {
      this.signal("SIGKILL");
      this.#pid = undefined;
      dismiss?.();
      // A daemon that it started may hold its output open for good.
      setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), 500).unref();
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
