import type { Deadline } from "./deadline.ts";
import { AtlError } from "./errors.ts";
import { limits } from "./limits.ts";

/** Runs work one piece at a time, in order. Not re-entrant. */
export class Queue {
  readonly #waiting = new Set<() => void>();
  #busy = false;

  /** Work whose deadline passes while it waits never starts. */
  async run<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (this.#busy) await this.#turn(deadline);
    this.#busy = true;
    try {
      deadline.check();
      return await work();
    } finally {
      this.#passOn();
    }
  }

  #turn({ signal }: Deadline): Promise<void> {
    signal.throwIfAborted();
    if (this.#waiting.size >= limits.queueDepth) {
      throw new AtlError(
        "limit_reached",
        `${limits.queueDepth} commands are already waiting for this screen.`,
        "Wait for earlier replies before sending more.",
      );
    }
    return new Promise((resolve, reject) => {
      const start = (): void => {
        signal.removeEventListener("abort", leave);
        resolve();
      };
      const leave = (): void => {
        this.#waiting.delete(start);
        reject(signal.reason as AtlError);
      };
      signal.addEventListener("abort", leave, { once: true });
      this.#waiting.add(start);
    });
  }

  #passOn(): void {
    const [next] = this.#waiting;
    if (!next) {
      this.#busy = false;
      return;
    }
    this.#waiting.delete(next);
    next();
  }
}
