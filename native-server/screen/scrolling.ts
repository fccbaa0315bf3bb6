import type { Deadline } from "../../core/deadline.ts";
import { centreOf, overlap, type Box, type Point } from "../../core/screen/model.ts";
import type { Direction, ScrollRequest } from "../../core/screen/screen.ts";
import type { Runner } from "../device.ts";
import { isScrollBar, scrollerTypes } from "../tree/describe.ts";
import { bottomOf } from "../tree/layers.ts";
import type { Element } from "../tree/element.ts";
import { isReachable, type Item } from "../tree/place.ts";
import { itemsIn, type Tree } from "../tree/tree.ts";
import type { Watcher } from "./watcher.ts";

/** Of a scroller's height or width. What stays in view shows how far the content moved. */
const strideFraction = 0.7;
/** A finger that moves less is taken for a tap. */
const minPanPoints = 20;
/** A list that loads more as it goes has no end. */
const maxPans = 100;
const ways: Record<Direction, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

interface Viewport {
  scroller: Element | undefined;
  area: Box;
}

function mainViewport({ layers }: Tree): Viewport {
  let best: Viewport | undefined;
  for (const scroller of layers.scrollers) {
    const area = layers.areaOf(scroller);
    const larger = area && (!best || area.width * area.height >= best.area.width * best.area.height);
    if (larger) best = { scroller, area };
  }
  return best ?? { scroller: undefined, area: layers.areaOf(undefined) ?? layers.screen };
}

/** The nearest scroller, from the item outwards, with room on screen for a pan along that axis. */
function viewportAround(item: Item | undefined, vertical: boolean, tree: Tree): Viewport {
  const { layers } = tree;
  let scroller = item && scrollerTypes.has(item.element.type) ? item.element : item?.scroller;
  for (; scroller; scroller = layers.scrollerOf(scroller)) {
    const area = layers.areaOf(scroller);
    if (area && (vertical ? area.height : area.width) >= 4 * minPanPoints) return { scroller, area };
  }
  return mainViewport(tree);
}

function contentOf({ scroller }: Viewport, tree: Tree): Item[] {
  return itemsIn(tree, scroller ?? tree.root).filter(
    (item) => item.element !== scroller && isReachable(item),
  );
}

/** Pulling a list past its top refreshes it or closes its sheet, so that is done only on evidence of more. */
function seemsToGoOn(direction: "up" | "down", viewport: Viewport, tree: Tree): boolean {
  const { scroller, area } = viewport;
  if (!scroller) return false;
  const content = contentOf(viewport, tree);
  if (direction === "down")
    return content.some(({ box }) => bottomOf(box) > bottomOf(area) - area.height / 5);
  const bar = scroller.children.find((child) => isScrollBar(child) && child.box.height > child.box.width);
  return (
    (bar !== undefined && Number.parseInt(bar.value) > 0) || content.some(({ box }) => box.y < area.y - 1)
  );
}

/** Scrolls by panning, and measures from the tree how far the content went. */
export class Scrolling {
  #search: { direction: "up" | "down"; offset: number } = { direction: "down", offset: 0 };

  constructor(
    private readonly runner: Runner,
    private readonly watcher: Watcher,
  ) {}

  async scroll({ direction, distance, within }: ScrollRequest, deadline: Deadline): Promise<Point> {
    const toEnd = direction === "top" || direction === "bottom";
    const way = ways[direction === "top" ? "up" : direction === "bottom" ? "down" : direction];
    const total = { x: 0, y: 0 };
    let remaining = toEnd ? Infinity : distance;
    for (let pans = 0; pans < maxPans; pans++) {
      const tree = await this.watcher.tree(deadline);
      const item =
        within === undefined
          ? undefined
          : pans === 0
            ? this.watcher.item(within)
            : this.watcher.refs.itemOf(within);
      const viewport = viewportAround(item, way.y !== 0, tree);
      const stride = (way.y === 0 ? viewport.area.width : viewport.area.height) * strideFraction;
      const length = Math.min(stride, remaining ?? stride);
      const moved = await this.#pan(viewport, { x: way.x * length, y: way.y * length }, deadline);
      total.x += moved.x;
      total.y += moved.y;
      const progress = moved.x * way.x + moved.y * way.y;
      remaining = (remaining ?? 0) - progress;
      // A pan that falls well short has met the end.
      if (progress < length / 2 || remaining < minPanPoints) break;
    }
    return total;
  }

  /** Scrolls until the element can be tapped, or nothing moves any more. */
  async reveal(ref: string, deadline: Deadline): Promise<Item> {
    let tree = await this.watcher.stillTree(deadline);
    let item = this.watcher.item(ref);
    for (let pans = 0; item.side && pans < maxPans; pans++) {
      const vertical = item.side === "above" || item.side === "below";
      const viewport = viewportAround(item, vertical, tree);
      const [wanted, middle] = [centreOf(item.box), centreOf(viewport.area)];
      const by = vertical ? { x: 0, y: wanted.y - middle.y } : { x: wanted.x - middle.x, y: 0 };
      const moved = await this.#pan(viewport, by, deadline);
      tree = await this.watcher.tree(deadline);
      item = this.watcher.item(ref);
      if (moved.x === 0 && moved.y === 0) break;
    }
    return item;
  }

  /** One step of a search through a lazy list: down to its end, then up to its start. */
  async seek(step: number, deadline: Deadline): Promise<boolean> {
    if (step === 0) this.#search = { direction: "down", offset: 0 };
    const search = this.#search;
    const tree = await this.watcher.tree(deadline);
    const viewport = mainViewport(tree);
    const goingBack = search.direction === "up" && search.offset > 0;
    if (step < 2 * maxPans && (goingBack || seemsToGoOn(search.direction, viewport, tree))) {
      const { y } = await this.#pan(
        viewport,
        { x: 0, y: ways[search.direction].y * viewport.area.height },
        deadline,
      );
      search.offset += y;
      if (y !== 0) return true;
    }
    if (search.direction === "up") return false;
    search.direction = "up";
    return this.seek(step + 1, deadline);
  }

  /** Moves the view by up to one stride. */
  async #pan(viewport: Viewport, by: Point, deadline: Deadline): Promise<Point> {
    const { refs } = this.watcher;
    const { area } = viewport;
    const half = (wanted: number, room: number): number =>
      (Math.sign(wanted) * Math.max(minPanPoints, Math.min(Math.abs(wanted), room * strideFraction))) / 2;
    const reach = { x: half(by.x, area.width), y: half(by.y, area.height) };
    const middle = centreOf(area);
    const at = (side: number): Point => ({
      x: Math.round(middle.x + side * reach.x),
      y: Math.round(middle.y + side * reach.y),
    });

    const before = contentOf(viewport, await this.watcher.tree(deadline)).map((item) => ({
      identity: refs.identityOf(item),
      box: item.box,
    }));
    const baseline = await this.watcher.baseline(deadline);
    await this.watcher.disturb(() => this.runner.pan(at(1), at(-1), deadline));
    await this.watcher.settle(baseline, deadline, false);

    // Headers stick and bars stay, so the middle one of the things that moved is taken.
    const shifts = before
      .flatMap(({ identity: { item }, box }) =>
        item ? [{ x: box.x - item.box.x, y: box.y - item.box.y }] : [],
      )
      .sort((a, b) => a.y - b.y || a.x - b.x);
    const moved = shifts.filter(({ x, y }) => x !== 0 || y !== 0);
    // Where every row was replaced, the finger's own travel is the best measure.
    const shift =
      shifts.length === 0 && before.length > 0
        ? { x: at(1).x - at(-1).x, y: at(1).y - at(-1).y }
        : (moved[moved.length >> 1] ?? { x: 0, y: 0 });
    for (const { identity, box } of before) {
      identity.scrolledOff =
        !identity.item && !overlap({ ...box, x: box.x - shift.x, y: box.y - shift.y }, area);
    }
    return shift;
  }
}
