import { setMaxListeners } from "node:events";
import { AtlError, hasCode } from "./errors.ts";

/** The time and abort signal of one call, passed down to everything that it waits for. */
export class Deadline {
  /** Aborts with an `AtlError` as its reason. */
  readonly signal: AbortSignal;
  /** Whether input has gone out to a device. */
  mayHaveActed = false;
  readonly #controller = new AbortController();
  #endsAt = Infinity;
  #timer: NodeJS.Timeout | undefined;
  #exclusions = 0;
  #savedMs = 0;
  #stopFollowing: (() => void) | undefined;

  constructor(
    readonly ms: number,
    /** The call that this one is a step of. */
    private readonly parent?: Deadline,
  ) {
    this.signal = this.#controller.signal;
    setMaxListeners(0, this.signal);
    this.#run(ms);
  }

  get remainingMs(): number {
    return this.#exclusions > 0 ? this.#savedMs : Math.max(0, this.#endsAt - performance.now());
  }

  /** Call before anything is sent to a device. */
  check(): void {
    if (this.remainingMs === 0) this.#expire();
    this.signal.throwIfAborted();
  }

  /** Call in place of `check` before input is sent to a device. */
  acting(): void {
    this.check();
    this.parent?.acting();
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

  /** Like `race`, for work that an earlier call began. If that call's end cuts it short, `again` takes over. */
  async join<T>(work: Promise<T>, again: () => Promise<T>): Promise<T> {
    try {
      return await this.race(work);
    } catch (error) {
      if (this.signal.aborted || !hasCode(error, "cancelled", "timeout")) throw error;
      return again();
    }
  }

  /** The work's outcome, with a `timeout` that says what did not happen. */
  async explaining<T>(work: Promise<T>, missed: string, hint: string): Promise<T> {
    try {
      return await work;
    } catch (error) {
      if (error !== this.signal.reason || (error as AtlError).code !== "timeout") throw error;
      throw new AtlError("timeout", `${missed} within ${this.ms / 1000} s.`, hint);
    }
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

  /** Like `race`, with the clock stopped: for start-up work that has a bound of its own, such as a build. */
  async excluding<T>(work: Promise<T>): Promise<T> {
    this.#savedMs = this.remainingMs;
    this.#exclusions += 1;
    clearTimeout(this.#timer);
    try {
      return await this.race(this.parent?.excluding(work) ?? work);
    } finally {
      this.#exclusions -= 1;
      if (this.#exclusions === 0) this.#run(this.#savedMs);
    }
  }

  abort(reason: AtlError): void {
    clearTimeout(this.#timer);
    this.#controller.abort(reason);
  }

  /** Aborts when the signal does, until `release`. The signal's reason must be an `AtlError`. */
  follow(signal: AbortSignal): void {
    const abort = (): void => this.abort(signal.reason as AtlError);
    signal.addEventListener("abort", abort);
    this.#stopFollowing = () => signal.removeEventListener("abort", abort);
  }

  /** Frees the timer once the call has its reply. */
  release(): void {
    this.#stopFollowing?.();
    clearTimeout(this.#timer);
  }

  #run(ms: number): void {
    this.#endsAt = performance.now() + ms;
    this.#timer = setTimeout(() => this.#expire(), ms).unref();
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
