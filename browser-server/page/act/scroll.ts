import { overlap, type Point } from "../../../core/screen/model.ts";
import { boxOf, listOf } from "../builtins.ts";
import { rootScroller, viewBox } from "../dom/geometry.ts";
import { isScroller, mainScroller, scrollerAround, type Axis } from "../dom/scrollers.ts";
import type { Scrolling } from "../protocol.ts";
import { arePinned, gridOver, hitsAt, layersOver } from "../read/survey.ts";
import { elementOf } from "../refs/registry.ts";

/** A step leaves a little of the last screen in sight. */
const screenShare = 0.85;

function scrollerFor(within: string | undefined, axis: Axis): Element | null {
  if (within) {
    const element = elementOf(within);
    const inner = (): Element | undefined =>
      listOf(element.querySelectorAll("*")).find((it) => isScroller(it, axis));
    return (isScroller(element, axis) ? element : inner()) ?? scrollerAround(element, axis) ?? rootScroller();
  }
  const view = viewBox();
  const hits = hitsAt(gridOver(view, 3, 12));
  return mainScroller(hits, view, axis, arePinned(layersOver(hits, view)));
}

export function scroll({ direction, distance, within }: Scrolling): Point {
  const axis = direction === "left" || direction === "right" ? "x" : "y";
  const scroller = scrollerFor(within, axis);
  if (!scroller) return { x: 0, y: 0 };
  const shown = (scroller !== rootScroller() && overlap(boxOf(scroller), viewBox())) || viewBox();
  const toEnd = direction === "top" || direction === "bottom";
  const step = toEnd
    ? scroller.scrollHeight
    : (distance ?? Math.round(screenShare * shown[axis === "x" ? "width" : "height"]));
  const offset = /up|left|top/.test(direction) ? -step : step;
  const { scrollLeft, scrollTop } = scroller;
  scroller.scrollBy({ [axis === "x" ? "left" : "top"]: offset, behavior: "instant" });
  return { x: scroller.scrollLeft - scrollLeft, y: scroller.scrollTop - scrollTop };
}
