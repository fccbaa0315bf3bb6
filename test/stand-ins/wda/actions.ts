import { WdaError } from "./errors.ts";
import type { Point, Touch } from "./view.ts";

function fingerOf(source: any) {
  const [first, ...rest] = source.actions ?? [];
  if (
    source.type !== "pointer" ||
    source.parameters?.pointerType !== "touch" ||
    first?.type !== "pointerMove"
  ) {
    throw new WdaError(
      "unknown error",
      `Only touch pointers that begin with a move are supported: ${JSON.stringify(source)}`,
    );
  }
  const from: Point = { x: first.x, y: first.y };
  const finger = { from, to: from, holdMs: 0, durationMs: 0, restMs: 0, count: 0 };
  // A pause is no event: it stretches the move that follows it, or else delays the lift.
  let pausedMs = 0;
  const stay = (ms: number) => (finger[finger.to === from ? "holdMs" : "restMs"] += ms);
  for (const { type, x, y, duration = 0 } of rest) {
    if (type === "pointerDown") finger.count++;
    if (type === "pause") pausedMs += duration;
    if (type !== "pointerMove") continue;
    if (x === finger.to.x && y === finger.to.y) stay(pausedMs + duration);
    else Object.assign(finger, { to: { x, y }, durationMs: finger.durationMs + pausedMs + duration });
    pausedMs = 0;
  }
  stay(pausedMs);
  if (finger.count === 0 || rest.at(-1)?.type !== "pointerUp")
    throw new WdaError("unknown error", "A finger must go down, and then up");
  return finger;
}

/** The touch that a body of `POST /actions` describes. */
export function touchOf({ actions }: { actions?: any[] }): Touch {
  if (!actions?.length || new Set(actions.map(({ id }) => id)).size < actions.length) {
    throw new WdaError(
      "unknown error",
      "The actions must be a non-empty list of sources with ids of their own",
    );
  }
  const fingers = actions.map(fingerOf);
  const { holdMs, durationMs, restMs, count } = fingers[0]!;
  return { fingers: fingers.map(({ from, to }) => ({ from, to })), holdMs, durationMs, restMs, count };
}
