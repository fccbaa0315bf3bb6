import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode } from "../../core/errors.ts";
import type { Transport } from "./transport.ts";

export interface LineOptions {
  /** Called once when a request stays unanswered long after its caller gave up: restart the runner. */
  onStuck?: () => void;
  stuckAfterMs?: number;
}

/** A read that was allowed less than this has run out of time, and is no sign of a stuck runner. */
const slowReadMs = 1500;
/** Time kept back to reply with a specific error before the deadline's own. */
const replyMarginMs = 100;

function stuck(): AtlError {
  return new AtlError(
    "runner_stuck",
    "The XCTest runner is still busy with a request, and it cannot be cancelled.",
    "Try again shortly, or allow more seconds with `timeout`. If you started the runner yourself, restart it.",
  );
}

/** WebDriverAgent cannot cancel a request. This keeps new ones from piling up behind one that was given up on. */
export class Line {
  #abandoned?: { over: Promise<unknown>; alarm: NodeJS.Timeout };

  constructor(
    private readonly transport: Transport,
    private readonly options: LineOptions,
  ) {}

  /** Resolves once the runner is past any abandoned request. */
  async clear(deadline: Deadline): Promise<void> {
    deadline.check();
    if (!this.#abandoned) return;
    // The runner works in order, so any answer to a later request shows that the earlier one is over.
    const probe = this.transport.send({ method: "GET", path: "/wda/locked" }).catch(() => undefined);
    const over = Promise.race([this.#abandoned.over, probe]).then(() => true);
    if (!(await deadline.atMost(Math.max(0, deadline.remainingMs - replyMarginMs), over))) throw stuck();
    this.forget();
  }

  /** Waits for the answer to a request that has just been sent. */
  async answer<T>(reply: Promise<T>, kind: "read" | "input", deadline: Deadline): Promise<T> {
    const patienceMs = deadline.remainingMs - replyMarginMs;
    try {
      if (kind === "input" || patienceMs < slowReadMs) return await deadline.race(reply);
      const answered = await deadline.atMost(
        patienceMs,
        reply.then((value) => ({ value })),
      );
      if (!answered) throw stuck();
      return answered.value;
    } catch (error) {
      if (deadline.signal.aborted || hasCode(error, "runner_stuck")) this.#abandon(reply);
      throw error;
    }
  }

  forget(): void {
    clearTimeout(this.#abandoned?.alarm);
    this.#abandoned = undefined;
  }

  #abandon(reply: Promise<unknown>): void {
    this.forget();
    const { onStuck, stuckAfterMs = 20_000 } = this.options;
    const alarm = setTimeout(() => onStuck?.(), stuckAfterMs).unref();
    const end = (): void => {
      if (this.#abandoned?.alarm === alarm) this.forget();
    };
    this.#abandoned = { over: reply.then(end, end), alarm };
  }
}
