/** A first glance at the screen, which lets a reading skip all that lies off it. */
import { centreOf, overlap, type Box, type Point } from "../../../core/screen/model.ts";
import { allIn, boxOf, listOf, matches, styleOf } from "../builtins.ts";
import { elementAt } from "../dom/geometry.ts";
import { closest, parentOf } from "../dom/tree.ts";
import { controls } from "./roles.ts";

/** Past this many elements, nothing is done for each one of them. */
const largePage = 5000;
const floaters = "dialog,[role=dialog],[role=alert],[role=status],[aria-live],[style*=fixed],iframe";
const everything = document.getElementsByTagName("*");

export interface Survey {
  isLarge: boolean;
  /** Elements with something on screen inside them, wherever their own box is. */
  occupied: Set<Element>;
  /** While a modal is up, the layers that a finger can still reach. */
  layers?: Set<Element>;
  /** Every control and its box; left out on a large page. */
  controls?: { element: Element; box: Box }[];
  /** What lies under a grid of points. */
  hits: Element[];
}

export function gridOver({ x, y, width, height }: Box, columns: number, rows: number): Point[] {
  return listOf({ length: columns * rows }, (_, index) => ({
    x: x + 8 + ((width - 16) * (index % columns)) / (columns - 1),
    y: y + 8 + ((height - 16) * Math.floor(index / columns)) / (rows - 1),
  }));
}

export const hitsAt = (points: Point[]): Element[] => points.flatMap((point) => elementAt(point) ?? []);

function isLayer(element: Element): boolean {
  return matches(element, 'dialog[open],[aria-modal="true"]') || styleOf(element).position === "fixed";
}

/** The outermost absolute element around a hit: a dialog or drawer that scrolls with the page. */
function looseLayerOf(hit: Element): Element | undefined {
  let layer: Element | undefined;
  for (let element: Element | null = hit; element; element = parentOf(element))
    if (styleOf(element).position === "absolute") layer = element;
  return layer;
}

/** A modal is up when every point of the screen lies in a layer, and a fixed one spans it. */
export function layersOver(hits: Element[], view: Box): Set<Element> | undefined {
  const layers = new Set<Element>();
  for (const hit of new Set(hits)) {
    const layer = closest(hit, isLayer) ?? looseLayerOf(hit);
    if (!layer) return undefined;
    layers.add(layer);
  }
  const leastWidth = arePinned(layers) ? 0 : 0.9 * view.width;
  const spans = (layer: Element): boolean =>
    (boxOf(layer).height >= 0.9 * view.height && boxOf(layer).width >= leastWidth) ||
    layer.localName === "dialog";
  return [...layers].filter(isLayer).some(spans) ? layers : undefined;
}

/** Whether a modal stays in place as the page scrolls behind it. */
export const arePinned = (layers: Set<Element> | undefined): boolean =>
  !!layers && [...layers].every(isLayer);

export function survey(view: Box): Survey {
  const isLarge = everything.item(largePage) !== null;
  const points = isLarge ? [...gridOver(view, 2, 2), centreOf(view)] : gridOver(view, 3, 8);
  const hits = view.width > 0 ? hitsAt(points) : [];
  const occupied = new Set<Element>();
  const occupy = (start: Element): unknown =>
    closest(start, (element) => occupied.has(element) || !occupied.add(element));
  hits.forEach(occupy);
  if (isLarge) return { isLarge, occupied, hits, layers: layersOver(hits, view) };

  const boxes = new Map<Element, Box>();
  for (const element of allIn(document, `${controls},${floaters}`)) {
    const box = boxOf(element);
    if (overlap(box, view)) occupy(parentOf(element) ?? element);
    else if (box.width > 1 && !matches(element, floaters)) boxes.set(element, box);
  }
  return {
    isLarge,
    occupied,
    hits,
    layers: layersOver(hits, view),
    controls: listOf(boxes, ([element, box]) => ({ element, box })),
  };
}
