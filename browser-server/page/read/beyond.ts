import { overlap, type Box, type Reading, type Side } from "../../../core/screen/model.ts";
import { boxOf, walkerOver } from "../builtins.ts";
import { isDrawn } from "../dom/geometry.ts";
import { closest, encloses } from "../dom/tree.ts";
import { wordsIn } from "./names.ts";
import type { Survey } from "./survey.ts";

const listedHeadings = 3;
/** In elements. */
const farthestHeading = 5000;

export function sideOf(box: Box, view: Box): Side | undefined {
  if (box.y >= view.y + view.height) return "below";
  if (box.y + box.height <= view.y) return "above";
  if (box.x >= view.x + view.width) return "right";
  return box.x + box.width <= view.x ? "left" : undefined;
}

/** The headings before or after an element, nearest first, as far as is worth looking. */
function* headingsFrom(
  start: Element,
  scroller: Element,
  way: "previousNode" | "nextNode",
): Generator<Element> {
  const walker = walkerOver(document, scroller, NodeFilter.SHOW_ELEMENT);
  walker.currentNode = start;
  for (let passed = 0; passed < farthestHeading && walker[way](); passed++) {
    const element = walker.currentNode as Element;
    if (/^h[1-4]$/.test(element.localName)) yield element;
  }
}

/** What scrolling the main scroller each way would bring. */
export function beyond(
  scroller: Element,
  view: Box,
  content: Box,
  { controls, layers }: Survey,
  shown: { element: Element }[],
): Reading["beyond"] {
  const isReachable = (element: Element): boolean =>
    isDrawn(element) && (!layers || closest(element, (outer) => layers.has(outer)) !== null);
  const more: Record<Side, number> = {
    above: view.y - content.y,
    below: content.y + content.height - view.y - view.height,
    left: view.x - content.x,
    right: content.x + content.width - view.x - view.width,
  };
  const sides = (["above", "below", "left", "right"] as const).filter((side) => more[side] > 2);
  const inside = shown.filter(({ element }) => scroller.contains(element));
  const middle = inside[inside.length >> 1]?.element ?? scroller;

  function headingsTo(side: Side): string[] {
    const names: string[] = [];
    if (side === "left" || side === "right") return names;
    for (const heading of headingsFrom(middle, scroller, side === "above" ? "previousNode" : "nextNode")) {
      const box = boxOf(heading);
      const name =
        sideOf(box, view) === side && overlap(box, content) && isReachable(heading) && wordsIn(heading);
      if (name && names.push(name) === listedHeadings) break;
    }
    return names;
  }

  const count = (side: Side): number | undefined =>
    controls?.filter(
      ({ element, box }) =>
        sideOf(box, view) === side &&
        overlap(box, content) &&
        isReachable(element) &&
        (scroller === document.documentElement || encloses(scroller, element)),
    ).length;
  return Object.fromEntries(
    sides.map((side) => [side, { controls: count(side), headings: headingsTo(side) }]),
  );
}
