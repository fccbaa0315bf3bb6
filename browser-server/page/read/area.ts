import { overlap, type Box } from "../../../core/screen/model.ts";
import { bodyOf, scrolledX, scrolledY, styleOf, windowHeight, windowWidth } from "../builtins.ts";
import { hasArea, nowhere, rootScroller } from "../dom/geometry.ts";

/** Where an element's content can be seen. */
export interface Area {
  /** What is on screen now. */
  clip: Box;
  /** What scrolling could bring on screen. */
  bounds: Box;
}

/** The whole page, in the viewport's coordinates. */
export function pageBox(): Box {
  const { scrollWidth, scrollHeight } = rootScroller();
  const width = Math.max(scrollWidth, windowWidth());
  const rightToLeft = styleOf(bodyOf(document) ?? document.documentElement).direction === "rtl";
  const x = (rightToLeft ? windowWidth() - width : 0) - scrolledX();
  return { x, y: -scrolledY(), width, height: Math.max(scrollHeight, windowHeight()) };
}

export function pageArea(view: Box): Area {
  const page = pageBox();
  const roots = [document.documentElement, bodyOf(document) ?? document.documentElement];
  const fixedWidth = roots.some((root) => /hidden|clip/.test(styleOf(root).overflowX));
  return { clip: view, bounds: fixedWidth ? { ...page, x: 0, width: windowWidth() } : page };
}

export function fixedArea(view: Box): Area {
  return { clip: view, bounds: { x: 0, y: 0, width: windowWidth(), height: windowHeight() } };
}

export const scrolls = (overflow: string): boolean => overflow === "auto" || overflow === "scroll";

/** The area inside an element that clips or scrolls its content. */
export function areaInside(element: Element, box: Box, style: CSSStyleDeclaration, outer: Area): Area {
  const { overflowX, overflowY } = style;
  const frame = { x: box.x, y: box.y, width: box.width, height: box.height };
  if (overflowX === "visible") Object.assign(frame, { x: outer.bounds.x, width: outer.bounds.width });
  if (overflowY === "visible") Object.assign(frame, { y: outer.bounds.y, height: outer.bounds.height });
  const bounds = overlap(frame, outer.bounds);
  if (!bounds || !hasArea(bounds) || frame.width <= 1 || frame.height <= 1)
    return { clip: nowhere, bounds: nowhere };
  if (scrolls(overflowX)) {
    const { scrollWidth, scrollLeft } = element;
    bounds.x = box.x - scrollLeft - (style.direction === "rtl" ? scrollWidth - box.width : 0);
    bounds.width = scrollWidth;
  }
  if (scrolls(overflowY)) {
    const { scrollHeight, scrollTop } = element;
    // A reversed column, as in a chat, counts its offset up from the bottom.
    bounds.y = box.y - scrollTop - (style.flexDirection === "column-reverse" ? scrollHeight - box.height : 0);
    bounds.height = scrollHeight;
  }
  return { clip: overlap(frame, outer.clip) ?? nowhere, bounds };
}
