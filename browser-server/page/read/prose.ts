import { centreOf, overlap, type Box, type Point } from "../../../core/screen/model.ts";
import { listOf } from "../builtins.ts";
import { isPaintedOver, rangeOver, union } from "../dom/geometry.ts";
import { encloses, parentOf } from "../dom/tree.ts";
import type { IsClear } from "./covers.ts";

/** Text this long may run far off the screen, so only its visible lines are read. */
const longText = 400;

/** The first offset whose character ends below `y`. */
function offsetBelow(text: Text, y: number, edge: "top" | "bottom"): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const rects = rangeOver(text, middle, Math.min(text.length, middle + 2)).getClientRects();
    if ((rects[0]?.[edge] ?? -Infinity) <= y) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function visiblePart(text: Text, box: Box, clip: Box): string {
  if (text.length < longText) return text.data;
  const bottom = clip.y + clip.height;
  const start = box.y < clip.y ? offsetBelow(text, clip.y, "bottom") : 0;
  const end = box.y + box.height > bottom ? offsetBelow(text, bottom, "top") : text.length;
  return `${start > 0 ? "…" : ""}${text.data.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** Words that flow on from one another, with no control or block between them. */
export class Run {
  words = "";
  readonly #seen: { text: Text; parent: Element; clip: Box }[] = [];

  constructor(
    /** The smallest element around all the words. */
    public element: Element,
    public box: Box,
  ) {}

  add(text: Text, parent: Element, words: string, box: Box, clip: Box): void {
    this.words += words;
    this.box = union(this.box, box);
    while (this.element !== parent && !encloses(this.element, parent))
      this.element = parentOf(this.element) ?? parent;
    if (overlap(box, clip)) this.#seen[Math.min(1, this.#seen.length)] = { text, parent, clip };
  }

  /** A point on its first or last words that nothing hides. */
  tapPoint(isClear: IsClear): Point | null {
    for (const { text, parent, clip } of this.#seen) {
      const lines = listOf(rangeOver(text).getClientRects()).flatMap((line) => overlap(line, clip) ?? []);
      for (const line of lines.length > 1 ? [lines[0], lines.at(-1)] : lines) {
        const point = line && line.height > 2 && centreOf(line);
        if (point && (isClear(parent, point) || !isPaintedOver(parent, point))) return point;
      }
    }
    return null;
  }
}
