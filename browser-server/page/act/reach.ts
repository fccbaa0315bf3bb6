import {
  centreOf,
  contains,
  overlap,
  type Box,
  type Point,
  type Reached,
} from "../../../core/screen/model.ts";
import { nextFrame, now, scrolledX, scrolledY, styleOf, windowHeight, windowWidth } from "../builtins.ts";
import { clipAround, elementAt, extentOf, rootScroller, viewBox } from "../dom/geometry.ts";
import { scrollerAround } from "../dom/scrollers.ts";
import { activeElement, closest, encloses } from "../dom/tree.ts";
import { faceOf } from "../dom/widgets.ts";
import { Failure } from "../failure.ts";
import type { Eventually, FrameSlot } from "../protocol.ts";
import { isHidden, mention, tapPointOf } from "../read/describe.ts";
import { slotOf } from "../read/frames.ts";
import { describeKey } from "../read/lookup.ts";
import { elementOf, noteActionOn } from "../refs/registry.ts";
import { finiteAnimations, targetOf } from "../settle/animations.ts";
import { needsTap } from "./entry.ts";

const longestMoveMs = 1500;

function covered(element: Element, point: Point): Failure {
  const hit = elementAt(point);
  if (!hit || !contains(viewBox(), point)) {
    return new Failure(
      "not_actionable",
      "cannot be scrolled into view",
      "Open the menu or drawer that holds it.",
    );
  }
  if (encloses(hit, element))
    return new Failure("not_actionable", "takes no taps", "Act on another element.");
  const isLayer = (outer: Element): boolean =>
    styleOf(outer).position === "fixed" && !encloses(outer, element);
  const cover = closest(hit, "dialog,[role=dialog],[role=alertdialog]") ?? closest(hit, isLayer) ?? hit;
  const named = encloses(cover, element) ? hit : cover;
  return new Failure(
    "not_actionable",
    `is covered by ${mention(named)}`,
    "Close or move what covers it first.",
  );
}

/** A keyboard or a pinch leaves only part of the layout viewport in sight. */
function shiftInto(view: Box, face: Element): void {
  const { y } = centreOf(extentOf(face));
  if (y >= view.y && y < view.y + view.height) return;
  (scrollerAround(face, "y") ?? rootScroller()).scrollBy({ top: y - centreOf(view).y, behavior: "instant" });
}

function isWhollyShown(face: Element): boolean {
  const box = extentOf(face);
  const shown = overlap(box, clipAround(face, viewBox()));
  return (
    !!shown && shown.height >= Math.min(box.height - 1, 24) && shown.width >= Math.min(box.width - 1, 24)
  );
}

function pointFor(element: Element): Point | null {
  return tapPointOf(element, clipAround(faceOf(element), viewBox()));
}

/** Tries the middle first; sticky bars may cover that place and not another. */
function scrollTo(element: Element): boolean {
  const face = faceOf(element);
  const anchor = closest(face, (outer) => styleOf(outer).display !== "contents") ?? face;
  const before = extentOf(face);
  const offsets = [scrolledX(), scrolledY()] as const;
  for (const block of ["center", "start", "end"] as const) {
    anchor.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    shiftInto(viewBox(), face);
    if (pointFor(element)) return extentOf(face).y !== before.y || extentOf(face).x !== before.x;
  }
  anchor.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const failure = covered(element, centreOf(overlap(extentOf(face), viewBox()) ?? extentOf(face)));
  window.scrollTo({ left: offsets[0], top: offsets[1], behavior: "instant" });
  throw failure;
}

/** No scrolling brings a fixed bar, or the end of a short page, out from under a keyboard. */
async function scrollOrUncover(element: Element): Promise<boolean> {
  try {
    return scrollTo(element);
  } catch (failure) {
    if (!(await putKeyboardAway())) throw failure;
    return scrollTo(element);
  }
}

/** False if there is none. A keyboard makes the view wider, for its height, than the window. */
async function putKeyboardAway(): Promise<boolean> {
  const isUp = (): boolean => {
    const { width, height } = viewBox();
    return height / width < (0.9 * windowHeight()) / windowWidth();
  };
  if (!isUp()) return false;
  (activeElement() as HTMLElement | null)?.blur();
  for (const end = now() + longestMoveMs; isUp() && now() < end;) await nextFrame();
  return true;
}

function isMoving(element: Element): boolean {
  return finiteAnimations().some((animation) => {
    const target = targetOf(animation);
    return target !== null && encloses(target, element);
  });
}

function pointInView(element: Element): Point | null {
  if (isHidden(element))
    throw new Failure("not_actionable", "is hidden", "Open the menu, tab or section that holds it.");
  return isWhollyShown(faceOf(element)) ? pointFor(element) : null;
}

function reachedAt(key: string, element: Element, tap: Point): Reached {
  noteActionOn(key);
  return { ...describeKey(key, null), tap, needsTap: needsTap(element) || undefined };
}

async function waitAndScroll(key: string): Promise<Reached> {
  for (const end = now() + longestMoveMs; isMoving(elementOf(key)) && now() < end;) await nextFrame();
  const shown = pointInView(elementOf(key));
  // Scroll handlers run in the next frame, and may move things or make rows anew.
  if (!shown && (await scrollOrUncover(elementOf(key)))) await nextFrame();
  const element = elementOf(key);
  const tap = shown ?? pointFor(element);
  if (!tap) throw covered(element, centreOf(extentOf(faceOf(element))));
  return reachedAt(key, element, tap);
}

export function reach(key: string): Eventually<Reached> {
  const element = elementOf(key);
  const tap = isMoving(element) ? null : pointInView(element);
  return tap ? reachedAt(key, element, tap) : waitAndScroll(key);
}

export function reachInFrame(key: string, inner: Point): Eventually<FrameSlot> {
  const frame = elementOf(key);
  const outer = ({ x, y, scale }: FrameSlot): Point => ({ x: x + inner.x * scale, y: y + inner.y * scale });
  const slotIfHit = (): FrameSlot | undefined => {
    const slot = slotOf(frame);
    return slot.view && contains(slot.view, inner) && elementAt(outer(slot)) === frame ? slot : undefined;
  };
  const scrollToPoint = async (): Promise<FrameSlot> => {
    frame.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const top = outer(slotOf(frame)).y - centreOf(viewBox()).y;
    (scrollerAround(frame, "y") ?? rootScroller()).scrollBy({ top, behavior: "instant" });
    await nextFrame();
    const slot = slotIfHit();
    if (!slot) throw covered(frame, outer(slotOf(frame)));
    return slot;
  };
  return slotIfHit() ?? scrollToPoint();
}
