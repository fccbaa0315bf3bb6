import { centreOf, contains, overlap, type Box, type Point, type Side } from "../../core/screen/model.ts";
import type { Part } from "./collapse.ts";
import { bottomOf, type Layers } from "./layers.ts";
import { enclosing, type Element } from "./element.ts";

/** A part, and how a finger gets to it. */
export interface Item extends Part {
  parent: Item | undefined;
  depth: number;
  box: Box;
  scroller: Element | undefined;
  tap: Point | null;
  /** Where scrolling would bring it from. With no `tap` and no side, it cannot be reached. */
  side: Side | undefined;
  /** The words of its row, or those nearest to it. */
  context: string;
}

/** Now, or after scrolling. */
export function isReachable({ tap, side }: Item): boolean {
  return tap !== null || side !== undefined;
}

/** A sliver thinner than this is no target. */
const minTouchPoints = 6;
const switchWidth = 51;

/** The content of a row that has never been drawn has a made-up position, so the row's own is used. */
function trueBox(element: Element): Box {
  const row = element.visible ? undefined : enclosing(element, "Cell");
  return row && !overlap(row.box, element.box) ? row.box : element.box;
}

/** A switch as wide as its row toggles only at its knob. */
function aimBox({ aim }: Part): Box {
  const { box } = aim;
  if (aim.type !== "Switch" || box.width <= 2 * switchWidth) return box;
  return { ...box, x: box.x + box.width - switchWidth - 16, width: switchWidth };
}

/** A point of `area`, at one of these fractions of its width, that is on none of the part's own controls. */
export function pointIn(area: Box, { children }: Part, fractions: number[]): Point {
  const centre = centreOf(area);
  const points = fractions.map((fraction) => ({
    x: Math.round(area.x + area.width * fraction),
    y: centre.y,
  }));
  const isFree = (point: Point): boolean =>
    !children.some(
      ({ description, element }) =>
        description.kind === "control" && element.type !== "Image" && contains(element.box, point),
    );
  return points.find(isFree) ?? centre;
}

function tapPoint(part: Part, scroller: Element | undefined, layers: Layers): Point | null {
  const box = aimBox(part);
  const area = part.aim.visible ? layers.exposed(part.element, box, scroller) : undefined;
  if (
    !area ||
    area.height < Math.min(minTouchPoints, box.height) ||
    area.width < Math.min(minTouchPoints, box.width)
  )
    return null;
  return part.children.length > 0 ? pointIn(area, part, [0.5, 0.2, 0.8, 0.03]) : centreOf(area);
}

function sideOf(box: Box, area: Box): Side | undefined {
  const { x, y } = centreOf(box);
  if (y <= area.y + minTouchPoints) return "above";
  if (y >= bottomOf(area) - minTouchPoints) return "below";
  if (x <= area.x) return "left";
  return x >= area.x + area.width ? "right" : undefined;
}

function sideToScroll(box: Box, scroller: Element | undefined, layers: Layers): Side | undefined {
  if (box.width <= 0 || box.height <= 0) return undefined;
  for (let outer = scroller; outer; outer = layers.scrollerOf(outer)) {
    const area = layers.areaOf(outer);
    if (area) return outer.visible || outer.type === "WebView" ? sideOf(box, area) : undefined;
  }
  return undefined;
}

/** The parts in reading order, each with its position. */
export function place(parts: Part[], layers: Layers): Item[] {
  const items: Item[] = [];
  function add(part: Part, parent: Item | undefined): void {
    const { element, description, aim, captions, children } = part;
    const box = trueBox(element);
    const scroller = layers.scrollerOf(element);
    const blocked = layers.isBehindModal(element);
    const tap = blocked ? null : tapPoint(part, scroller, layers);
    const side = tap || blocked ? undefined : sideToScroll(box, scroller, layers);
    if (layers.isSystem(element)) description.exactOnly = true;
    const depth = parent ? parent.depth + 1 : 0;
    const item = {
      description,
      element,
      aim,
      captions,
      children,
      parent,
      depth,
      box,
      scroller,
      tap,
      side,
      context: "",
    };
    items.push(item);
    for (const child of children) add(child, item);
  }
  for (const part of parts) add(part, undefined);
  return items;
}
