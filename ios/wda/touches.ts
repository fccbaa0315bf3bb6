import type { Point } from "../../core/screen/model.ts";
import type { Gesture } from "../../core/screen/screen.ts";

interface Stroke {
  from: Point;
  to: Point;
  durationMs: number;
  pressMs?: number;
  restMs?: number;
}

/** iOS lifts an item for dragging after half a second. */
const liftMs = 600;
const restMs = 150;
const panMs = 250;
/** Half the widest gap between two pinching fingers, in points. */
const pinchReach = 120;

/**
 * A finger that stays put. The runner sends XCTest no event for a W3C `pause`,
 * so the move after one would begin at once, and only be slower.
 */
function stay({ x, y }: Point, duration: number | undefined): object[] {
  return duration ? [{ type: "pointerMove", duration, x, y }] : [];
}

/** The body of `POST /actions`: one finger for each stroke. */
function fingers(...strokes: Stroke[]): { actions: object[] } {
  const actions = strokes.map((stroke, index) => ({
    type: "pointer",
    id: `finger${index + 1}`,
    parameters: { pointerType: "touch" },
    actions: [
      { type: "pointerMove", duration: 0, x: stroke.from.x, y: stroke.from.y },
      { type: "pointerDown", button: 0 },
      ...stay(stroke.from, stroke.pressMs),
      { type: "pointerMove", duration: Math.round(stroke.durationMs), x: stroke.to.x, y: stroke.to.y },
      ...stay(stroke.to, stroke.restMs),
      { type: "pointerUp", button: 0 },
    ],
  }));
  return { actions };
}

export function panActions(from: Point, to: Point): { actions: object[] } {
  return fingers({ from, to, durationMs: panMs, restMs });
}

export function gestureActions(gesture: Gesture): { actions: object[] } {
  if (gesture.type !== "pinch") {
    return fingers(gesture.type === "drag" ? { ...gesture, pressMs: liftMs, restMs } : gesture);
  }
  const { centre, scale, durationMs } = gesture;
  const wide = Math.min(pinchReach, centre.x);
  const [start, end] = scale > 1 ? [wide / scale, wide] : [wide, wide * scale];
  const at = (offset: number): Point => ({ x: centre.x + offset, y: centre.y });
  return fingers(...[-1, 1].map((side) => ({ from: at(side * start), to: at(side * end), durationMs })));
}
