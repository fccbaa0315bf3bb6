import { overlap, type Box, type Reading, type Side } from "../../../core/screen/model.ts";
import { boxOf, listOf, styleOf } from "../builtins.ts";
import { hasArea, isDrawn } from "../dom/geometry.ts";
import { closest, encloses } from "../dom/tree.ts";
import { wordsIn } from "./names.ts";
import type { Survey } from "./survey.ts";

const listedHeadings = 3;

export function sideOf(box: Box, view: Box): Side | undefined {
  if (box.y >= view.y + view.height) return "below";
  if (box.y + box.height <= view.y) return "above";
  if (box.x >= view.x + view.width) return "right";
  return box.x + box.width <= view.x ? "left" : undefined;
}

/** The index of the first heading that starts at or after `y`. Headings come down the page in order. */
function firstFrom(headings: Element[], y: number): number {
  let [low, high] = [0, headings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    let drawn = middle;
    while (drawn < high && !hasArea(boxOf(headings[drawn] as Element))) drawn++;
    if (drawn < high && boxOf(headings[drawn] as Element).y < y) low = drawn + 1;
    else high = middle;
  }
  return low;
}

/** What scrolling the main scroller each way would bring. */
export function beyond(
  scroller: Element,
  view: Box,
  content: Box,
  { controls, layers }: Survey,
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
  const headings = sides.length > 0 ? listOf(scroller.querySelectorAll("h1,h2,h3,h4")) : [];
  const split = firstFrom(headings, view.y + view.height / 2);

  function headingsTo(side: Side): string[] {
    const names: string[] = [];
    const step = side === "above" ? -1 : 1;
    if (side === "left" || side === "right") return names;
    for (let index = step < 0 ? split - 1 : split; names.length < listedHeadings; index += step) {
      const heading = headings[index];
      if (!heading) break;
      const box = boxOf(heading);
      if (sideOf(box, view) === side && overlap(box, content) && isReachable(heading))
        names.push(wordsIn(heading));
    }
    return names.filter(Boolean);
  }

  const count = (side: Side): number | undefined =>
    controls?.filter(
      ({ element, box }) =>
        sideOf(box, view) === side &&
        overlap(box, content) &&
        styleOf(element).visibility === "visible" &&
        (scroller === document.documentElement || encloses(scroller, element)),
    ).length;
  return Object.fromEntries(
    sides.map((side) => [side, { controls: count(side), headings: headingsTo(side) }]),
  );
}
