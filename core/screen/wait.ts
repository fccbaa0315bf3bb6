import type { ScreenContext } from "../command.ts";
import { hasCode, type AtlError, type ErrorCode } from "../errors.ts";

/** Not every change gives an event: a hover style, say, or a frame's layout. */
const recheckMs = 250;

const worthRetrying: ErrorCode[] = ["not_found", "not_actionable", "expectation_failed", "timeout"];

/**
 * Repeats an attempt each time that the screen changes, until it stops failing with a reason that may
 * pass. At `endsAt` (on the `performance.now()` clock) or the deadline, it fails with the last reason.
 */
export async function waitUntil<T>(
  { screen, deadline }: Pick<ScreenContext, "screen" | "deadline">,
  attempt: () => Promise<T>,
  endsAt = Infinity,
): Promise<T> {
  let reason: AtlError | undefined;
  try {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (deadline.signal.aborted || !hasCode(error, ...worthRetrying)) throw error;
        reason = error;
      }
      const leftMs = endsAt - performance.now();
      if (leftMs <= 0) throw reason;
      await screen.nextChange(Math.min(leftMs, recheckMs), deadline);
      deadline.check();
    }
  } catch (error) {
    throw reason && hasCode(error, "timeout") ? reason : error;
  }
}

/** For commands that are not `queued`: each attempt takes a turn, and the waits between leave the queue free. */
export function waitOutsideQueue<T>(
  context: Pick<ScreenContext, "screen" | "deadline">,
  attempt: () => Promise<T>,
  endsAt?: number,
): Promise<T> {
  return waitUntil(context, () => context.screen.queue.run(context.deadline, attempt), endsAt);
}
