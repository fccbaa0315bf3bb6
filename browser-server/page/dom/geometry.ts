import { centreOf, overlap, type Box, type Point } from "../../../core/screen/model.ts";
import {
  bodyOf,
  boxOf,
  hitAt,
  listOf,
  styleOf,
  visualViewport,
  windowHeight,
  windowWidth,
} from "../builtins.ts";
import { shadowOf, slotFor } from "./shadows.ts";
import { childrenOf, closest, encloses, isElement, isText, parentOf } from "./tree.ts";

export const nowhere: Box = { x: 0, y: 0, width: 0, height: 0 };

export const everywhere: Box = { x: -1e8, y: -1e8, width: 2e8, height: 2e8 };

export const hasArea = (box: Box): boolean => box.width > 0 && box.height > 0;

export function union(a: Box, b: Box): Box {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

export function rootScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** What a person can see: less than the layout viewport under a keyboard or a pinch. */
export function viewBox(): Box {
  const visual = visualViewport;
  if (!visual || window !== window.top) return { x: 0, y: 0, width: windowWidth(), height: windowHeight() };
  const { width, height, offsetLeft, offsetTop, pageLeft, pageTop } = visual;
  if (!offsetLeft && !offsetTop) return { x: 0, y: 0, width, height };
  // Engines differ on which viewport client coordinates count from, so measure from the page's corner.
  const root = document.documentElement;
  const { x, y } = boxOf(root);
  const { marginLeft, marginTop } = styleOf(root);
  return { x: pageLeft + x - parseFloat(marginLeft), y: pageTop + y - parseFloat(marginTop), width, height };
}

const range = document.createRange();

/** One shared range, since each live one slows every later change to the page. */
export function rangeOver(text: Text, start = 0, end = text.length): Range {
  range.selectNodeContents(text);
  if (start > 0) range.setStart(text, start);
  if (end < text.length) range.setEnd(text, end);
  return range;
}

/** Slotted words are hit as their host, though they are drawn in its slot. */
function slotAt(host: Element, { x, y }: Point): Element | undefined {
  for (const child of host.childNodes) {
    if (!isText(child)) continue;
    const box = rangeOver(child).getBoundingClientRect();
    if (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom) return slotFor(child);
  }
  return undefined;
}

export function elementAt(point: Point): Element | null {
  let hit = hitAt(document, point.x, point.y);
  while (hit) {
    const shadow = shadowOf(hit);
    if (!shadow) break;
    const inner = shadow.elementFromPoint(point.x, point.y);
    if (inner?.getRootNode() !== shadow) return slotAt(hit, point) ?? hit;
    hit = inner;
  }
  return hit;
}

export function isRoot(element: Element): boolean {
  if (element === document.documentElement) return true;
  // The body's overflow passes to the viewport unless the root has one of its own.
  return element === bodyOf(document) && styleOf(document.documentElement).overflow === "visible";
}

/** The part of the view that the scrollers and clips around an element leave for it. */
export function clipAround(element: Element, view: Box): Box {
  let clip = view;
  let { position } = styleOf(element);
  for (let outer = parentOf(element); outer && position !== "fixed"; outer = parentOf(outer)) {
    const style = styleOf(outer);
    if (position === "absolute" && style.position === "static" && style.transform === "none") continue;
    position = style.position;
    if (style.overflow === "visible" || /^(?:inline|contents)$/.test(style.display) || isRoot(outer))
      continue;
    clip = overlap(clip, boxOf(outer)) ?? nowhere;
  }
  return clip;
}

const spots = [
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;

/** Its own boxes, or else those of its content, as for a slot or a link around floats. */
function boxesOf(node: Node): Box[] {
  if (isText(node)) return listOf(rangeOver(node).getClientRects()).filter(hasArea);
  if (!isElement(node)) return [];
  const own = listOf(node.getClientRects()).filter(hasArea);
  if (own.length > 0) return own;
  const { display, overflow } = styleOf(node);
  const showsContent = display === "contents" || (display !== "none" && overflow === "visible");
  return showsContent ? listOf(childrenOf(node)).slice(0, 10).flatMap(boxesOf) : [];
}

export function extentOf(element: Element): Box {
  const box = boxOf(element);
  const parts = hasArea(box) ? [] : boxesOf(element);
  return parts.length > 0 ? parts.reduce(union) : box;
}

/** Points on an element's own words, which may be far from its middle. */
export function pointsOnWords(element: Element, clip: Box): Point[] {
  const words = listOf(childrenOf(element)).find((node) => isText(node) && /\S/.test(node.data));
  return (words ? boxesOf(words) : [])
    .flatMap((box) => overlap(box, clip) ?? [])
    .slice(0, 2)
    .map(centreOf);
}

/** Points to try on an element, the most natural first. A link that wraps has a box for each line. */
export function pointsOn(element: Element, clip: Box): Point[] {
  const boxes = boxesOf(element).flatMap((box) => overlap(box, clip) ?? []);
  const [first] = boxes;
  if (!first || (first.height < 2 && boxes.length === 1) || first.width < 1) return [];
  const others = spots.map(([across, down]) => ({
    x: Math.floor(first.x + first.width * across),
    y: Math.floor(first.y + first.height * down),
  }));
  return [...boxes.slice(0, 3).map(centreOf), ...others];
}

function isPainted(element: Element): boolean {
  const { backgroundColor, backgroundImage } = styleOf(element);
  const clear = /^rgba\(.*, 0\)$|^transparent$/.test(backgroundColor) && backgroundImage === "none";
  return !clear || /^(?:img|video|canvas|iframe|dialog)$/.test(element.localName);
}

/** Whether something painted lies over an element's words. A clear overlay hides nothing. */
export function isPaintedOver(element: Element, point: Point): boolean {
  const hit = elementAt(point);
  if (!hit || encloses(element, hit)) return false;
  const found = closest(hit, (layer) => encloses(layer, element) || isPainted(layer));
  return found !== null && !encloses(found, element) && styleOf(element).pointerEvents !== "none";
}

/** Whether an element is drawn at a size that a person could make out, on screen or not. */
export function isDrawn(element: Element): boolean {
  const { width, height } = boxOf(element);
  return width > 1 && height > 1 && styleOf(element).visibility === "visible";
}
