import { setMaxListeners } from "node:events";
import { AtlError } from "./errors.ts";

/** The time and abort signal of one call, passed down to everything that it waits for. */
export class Deadline {
  /** Aborts with an `AtlError` as its reason. */
  readonly signal: AbortSignal;
  /** Whether input has gone out to a device. */
  mayHaveActed = false;
  readonly #controller = new AbortController();
  readonly #endsAt: number;
  readonly #timer: NodeJS.Timeout;

  constructor(readonly ms: number) {
    this.signal = this.#controller.signal;
    setMaxListeners(0, this.signal);
    this.#endsAt = performance.now() + ms;
    this.#timer = setTimeout(() => this.#expire(), ms).unref();
  }

  get remainingMs(): number {
    return Math.max(0, this.#endsAt - performance.now());
  }

  /** Call before anything is sent to a device. */
  check(): void {
    if (this.remainingMs === 0) this.#expire();
    this.signal.throwIfAborted();
  }

  /** Call in place of `check` before input is sent to a device. */
  acting(): void {
    this.check();
    this.mayHaveActed = true;
  }

  /** The promise's outcome, or the deadline's error if that comes first. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const onAbort = (): void => reject(this.signal.reason as AtlError);
      if (this.signal.aborted) onAbort();
      this.signal.addEventListener("abort", onAbort);
      void work.then(resolve, reject).finally(() => this.signal.removeEventListener("abort", onAbort));
    });
  }

  /** Like `race`, but gives `undefined` if the work takes more than `ms`. */
  atMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout;
    const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), ms)));
    return this.race(Promise.race([work, late])).finally(() => clearTimeout(timer));
  }

  /** For gestures with a duration, and for devices that offer no event to wait on. */
  async pause(ms: number): Promise<void> {
    await this.atMost(ms, new Promise<never>(() => {}));
  }

  abort(reason: AtlError): void {
    clearTimeout(this.#timer);
    this.#controller.abort(reason);
  }

  /** Frees the timer once the call has its reply. */
  release(): void {
    clearTimeout(this.#timer);
  }

  #expire(): void {
    this.abort(
      new AtlError(
        "timeout",
        `The command did not finish within ${this.ms / 1000} s.`,
        "Look at the screen with `observe`, or allow more seconds with `timeout`.",
      ),
    );
  }
}
