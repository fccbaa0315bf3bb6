/** Fingers, imitated with page events. */
import type { Point } from "../../../core/screen/model.ts";
import { dispatch, scrolledX, scrolledY, styleOf, windowHeight, windowWidth } from "../builtins.ts";
import { rootScroller } from "../dom/geometry.ts";
import { isScroller } from "../dom/scrollers.ts";
import { closest } from "../dom/tree.ts";
import type { Stroke } from "../protocol.ts";
import { hasMutated } from "../settle/action.ts";
import { between, eventAt, travel, under } from "./pointer.ts";

const pointerPhases = { start: "down", move: "move", end: "up" };

/** Gives whether the page claimed the touch. */
function send(target: Element, phase: keyof typeof pointerPhases, points: Point[]): boolean {
  const changedTouches = points.map((point, identifier) => {
    const init = { pointerId: identifier + 2, pointerType: "touch", isPrimary: identifier === 0 };
    const buttons = phase === "end" ? 0 : 1;
    dispatch(
      target,
      new PointerEvent(`pointer${pointerPhases[phase]}`, eventAt(point, { ...init, buttons })),
    );
    const { x, y } = point;
    return {
      identifier,
      target,
      clientX: x,
      clientY: y,
      screenX: x,
      screenY: y,
      pageX: x + scrolledX(),
      pageY: y + scrolledY(),
    };
  });
  const touches = phase === "end" ? [] : changedTouches;
  // Builds of WebKit differ in how a `TouchEvent` can be made; pages read only these fields.
  const event = new UIEvent(`touch${phase}`, {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
  });
  const list = <T>(items: T[]): T[] =>
    Object.assign([...items], { item: (index: number) => items[index] ?? null });
  Object.assign(event, {
    touches: list(touches),
    targetTouches: list(touches),
    changedTouches: list(changedTouches),
  });
  return !dispatch(target, event);
}

function allows(target: Element, gesture: RegExp): boolean {
  return !closest(target, (outer) => {
    const { touchAction } = styleOf(outer);
    return !/auto|manipulation/.test(touchAction) && !gesture.test(touchAction);
  });
}

async function touch(
  target: Element,
  durationMs: number,
  fingersAt: (part: number) => Point[],
): Promise<boolean> {
  let claimed = send(target, "start", fingersAt(0));
  await travel(durationMs, (part) => (claimed = send(target, "move", fingersAt(part)) || claimed));
  send(target, "end", fingersAt(1));
  return claimed;
}

/** A swipe that the page does not claim scrolls what is under the finger. */
export async function swipe(stroke: Stroke): Promise<void> {
  const target = under(stroke.from);
  if (await touch(target, stroke.durationMs, (part) => [between(stroke, part)])) return;
  const [left, top] = [stroke.from.x - stroke.to.x, stroke.from.y - stroke.to.y];
  const axis = Math.abs(left) > Math.abs(top) ? "x" : "y";
  if (!allows(target, new RegExp(`pan-${axis}`))) return;
  const moves = (scroller: Element): boolean => {
    const before = scroller.scrollLeft + scroller.scrollTop;
    scroller.scrollBy({ ...(axis === "x" ? { left } : { top }), behavior: "instant" });
    return scroller.scrollLeft + scroller.scrollTop !== before;
  };
  if (!closest(target, (outer) => isScroller(outer, axis) && moves(outer))) moves(rootScroller());
}

export async function pinch(centre: Point, scale: number, durationMs: number): Promise<boolean> {
  const target = under(centre);
  const widest = Math.min(windowWidth(), windowHeight()) / 3;
  const start = scale > 1 ? widest / scale : widest;
  const claimed = await touch(target, durationMs, (part) => {
    const reach = start * (1 + (scale - 1) * part);
    return [-reach, reach].map((offset) => ({ x: centre.x + offset, y: centre.y }));
  });
  return claimed || !allows(target, /pinch-zoom/) || hasMutated();
}
