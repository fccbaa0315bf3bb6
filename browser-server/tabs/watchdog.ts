import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode } from "../../core/errors.ts";
import type { Tab } from "./tab.ts";

const tickMs = 300;

interface Waiter {
  deadline: Deadline;
  reject: (error: AtlError) => void;
}

/** Watches over the calls that wait on a page, and tells a page that is slow from one that is blocked. */
export class Watchdog {
  readonly #waiters = new Set<Waiter>();
  #ticking = false;
  #probe: { sentAt: number; answered: Promise<void> } | undefined;
  #askingDevice = false;

  constructor(private readonly tab: Tab) {}

  /** How long the page has left a trivial call unanswered. */
  get silentMs(): number {
    return this.#probe ? performance.now() - this.#probe.sentAt : 0;
  }

  async guard<T>(work: Promise<T>, deadline: Deadline): Promise<T> {
    const waiter: Waiter = { deadline, reject() {} };
    this.#waiters.add(waiter);
    if (!this.#ticking) this.#tickLater();
    try {
      return await deadline.race(
        new Promise<T>((resolve, reject) => {
          waiter.reject = reject;
          work.then(resolve, reject);
        }),
      );
    } catch (error) {
      if (!hasCode(error, "timeout") || this.silentMs < tickMs) throw error;
      throw new AtlError(
        "page_hung",
        "The page has stopped responding, as in an endless script.",
        "If it still does not respond, the next command restarts it, which loses what was typed there.",
      );
    } finally {
      this.#waiters.delete(waiter);
    }
  }

  interrupt(error: AtlError): void {
    for (const { reject } of this.#waiters) reject(error);
  }

  /** Resolves when the page has shown that it responds. */
  probe(): Promise<void> {
    const { target } = this.tab;
    if (this.#probe || !target) return this.#probe?.answered ?? Promise.resolve();
    const forget = (): void => {
      if (this.#probe === probe) this.#probe = undefined;
    };
    const answered = target.send("Runtime.evaluate", { expression: "0" }).then(forget, forget);
    const probe = (this.#probe = { sentAt: performance.now(), answered });
    return answered;
  }

  /** The time behind a dialog, or in a process that has gone, is not the page's silence. */
  forgetSilence(): void {
    this.#probe = undefined;
  }

  #tickLater(): void {
    this.#ticking = true;
    setTimeout(() => this.#tick(), tickMs).unref();
  }

  #tick(): void {
    this.#ticking = false;
    const [waiter] = this.#waiters;
    if (!waiter) return;
    this.#tickLater();
    if (!this.#probe) return void this.probe();
    const { page, probe } = this.tab;
    if (this.#askingDevice || !page.stalled) return;
    // A device that finds a dialog emits it, which interrupts the waiters.
    this.#askingDevice = true;
    const done = (): void => void (this.#askingDevice = false);
    page.stalled(probe, waiter.deadline).then(done, done);
  }
}
