import type { Deadline } from "./deadline.ts";
import { AtlError } from "./errors.ts";
import { limits } from "./limits.ts";

/** Runs work one piece at a time, in order. `run` is not re-entrant. */
export class Queue {
  readonly #waiting = new Set<() => void>();
  #busy = false;
  #holder: { deadline: Deadline; steps: Promise<unknown>[] } | undefined;

  /** Work whose deadline passes while it waits never starts. */
  async run<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (this.#busy) await this.#turn(deadline);
    this.#busy = true;
    const steps: Promise<unknown>[] = [];
    this.#holder = { deadline, steps };
    try {
      deadline.check();
      return await work();
    } finally {
      for (const step of steps) await step.catch(() => undefined);
      this.#holder = undefined;
      this.#passOn();
    }
  }

  /** Like `run`, but a call that already has its turn goes on at once, and keeps it until this work ends. */
  join<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (!this.isHeldBy(deadline)) return this.run(deadline, work);
    const step = work();
    this.#holder?.steps.push(step);
    return step;
  }

  isHeldBy(deadline: Deadline): boolean {
    return this.#holder?.deadline === deadline;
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
