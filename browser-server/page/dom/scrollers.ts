import { overlap, type Box } from "../../../core/screen/model.ts";
import { boxOf, styleOf } from "../builtins.ts";
import { isRoot, rootScroller } from "./geometry.ts";
import { closest } from "./tree.ts";

export type Axis = "x" | "y";

function overflows(element: Element, axis: Axis): boolean {
  const room =
    axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  return room > 1;
}

export function isScroller(element: Element, axis: Axis): boolean {
  const overflow = styleOf(element)[axis === "y" ? "overflowY" : "overflowX"];
  return (overflow === "auto" || overflow === "scroll") && overflows(element, axis) && !isRoot(element);
}

export function scrollerAround(element: Element | null, axis: Axis): Element | null {
  return closest(element, (outer) => isScroller(outer, axis));
}

/**
 * The scroller that a person would take for the page's: the root, unless an inner one fills most of
 * the screen, or the root has nowhere to go or is behind a modal. Null when nothing scrolls.
 */
export function mainScroller(hits: Element[], view: Box, axis: Axis, underModal: boolean): Element | null {
  let largest: Element | null = null;
  let share = 0;
  for (const hit of new Set(hits)) {
    const scroller = scrollerAround(hit, axis);
    const shown = scroller && overlap(boxOf(scroller), view);
    const its = shown ? (shown.width * shown.height) / (view.width * view.height) : 0;
    if (its > share) [largest, share] = [scroller, its];
  }
  const root = rootScroller();
  return share > 0.6 || underModal || !overflows(root, axis) ? largest : root;
}
