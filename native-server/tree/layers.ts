import { overlap, type Box } from "../../core/screen/model.ts";
import { scrollerTypes } from "./describe.ts";
import { ancestorOf, enclosing, isWithin, type Element, type Source } from "./element.ts";

/** Something drawn over the content, with the strip of screen that it takes. */
interface Cover {
  element: Element;
  box: Box;
}

const barTypes = new Set(["NavigationBar", "Toolbar", "TabBar", "StatusBar"]);
const suggestionBar = "SystemInputAssistantView";
/** A bar this near an edge also takes the safe area between itself and the edge. */
const safeAreaPoints = 70;
/** More than fit on a screen. Each scroller is set against each bar, so their number needs a bound. */
const maxBars = 32;

export function bottomOf({ y, height }: Box): number {
  return y + height;
}

/** They keep their order. */
function largest(elements: Element[], count: number): Element[] {
  const bySize = elements.toSorted((a, b) => b.box.width * b.box.height - a.box.width * a.box.height);
  const kept = new Set(bySize.slice(0, count));
  return elements.filter((element) => kept.has(element));
}

/** The taller of the parts of `box` above and below `cover`. */
function without(box: Box, cover: Box): Box | undefined {
  const shared = overlap(box, cover);
  if (!shared || shared.width < box.width / 2) return box;
  const above = shared.y - box.y;
  const below = bottomOf(box) - bottomOf(shared);
  if (Math.max(above, below) <= 0) return undefined;
  return above >= below ? { ...box, height: above } : { ...box, y: bottomOf(shared), height: below };
}

/** What lies over what. XCTest's `visible` flag is often true for things that no finger can reach. */
export class Layers {
  readonly screen: Box;
  readonly keyboard: Element | undefined;
  /** The topmost alert or sheet. */
  readonly modal: Element | undefined;
  readonly scrollers: Element[];
  readonly #bars: Cover[];
  readonly #inStatusBar = new Set<Element>();
  /** The keyboard's window, which also has its suggestions and its dictation key. */
  readonly #keyboardHost: Element | undefined;
  readonly #areas = new Map<Element, Box | undefined>();

  constructor({ root, elements }: Source) {
    this.screen = { x: 0, y: 0, width: root.box.width, height: root.box.height };
    const shown = elements.filter((element) => element.visible && overlap(element.box, this.screen));
    this.keyboard = shown.findLast(({ type }) => type === "Keyboard");
    this.modal =
      shown.findLast(({ type }) => type === "Alert") ??
      shown.findLast(({ type }) => type === "Sheet" || type === "Popover");
    this.scrollers = shown.filter(
      (element) => scrollerTypes.has(element.type) && !this.isBehindModal(element),
    );
    for (const element of elements) {
      if (element.type === "StatusBar" || (element.parent && this.#inStatusBar.has(element.parent)))
        this.#inStatusBar.add(element);
    }
    const bars = shown
      .filter((element) => barTypes.has(element.type) || element.identifier === suggestionBar)
      .filter(({ box }) => box.height < this.screen.height / 3);
    this.#bars = largest(bars, maxBars).map((element) => ({ element, box: this.#toEdge(element.box) }));
    const window = this.keyboard && enclosing(this.keyboard, "Window");
    const appWindow = shown.find(({ type }) => type === "Window");
    this.#keyboardHost = window && window !== appWindow ? window : this.keyboard;
  }

  /** Keys and status-bar items: they are the system's, and not the app's. */
  isSystem(element: Element): boolean {
    if (this.#inStatusBar.has(element)) return true;
    if (element === this.keyboard || !this.#inKeyboard(element)) return false;
    return !this.inModal(element) && !enclosing(element, "Toolbar");
  }

  /** A toolbar that an app has put just above the keyboard or its suggestions. */
  isOnKeyboard({ type, box }: Element): boolean {
    return (
      type === "Toolbar" && !!this.keyboard && Math.abs(this.keyboard.box.y - bottomOf(box)) <= safeAreaPoints
    );
  }

  inModal(element: Element): boolean {
    return this.modal !== undefined && isWithin(element, this.modal);
  }

  isBehindModal(element: Element): boolean {
    const { modal } = this;
    if (!modal || this.inModal(element) || this.#inKeyboard(element)) return false;
    // A sheet's Cancel button can follow it as a sibling.
    return modal.type === "Alert" || element.index < modal.index;
  }

  scrollerOf(element: Element): Element | undefined {
    return ancestorOf(element, ({ type, box }) => scrollerTypes.has(type) && box.height > 0);
  }

  /** Where a scroller's content shows: on screen, inside the scrollers around it, and under no bar. */
  areaOf(scroller: Element | undefined): Box | undefined {
    if (!scroller) return this.#aboveKeyboard(this.screen);
    if (!this.#areas.has(scroller)) {
      const outer = this.scrollerOf(scroller);
      const around = outer
        ? this.areaOf(outer)
        : this.#inKeyboard(scroller)
          ? this.screen
          : this.areaOf(undefined);
      let area = around && overlap(scroller.box, around);
      const bars = this.inModal(scroller) ? [] : this.#bars;
      for (const bar of bars) {
        if (area && !isWithin(scroller, bar.element) && !isWithin(bar.element, scroller))
          area = without(area, bar.box);
      }
      this.#areas.set(scroller, area);
    }
    return this.#areas.get(scroller);
  }

  /** The part of a box of `element` that is not scrolled away or covered. */
  exposed(element: Element, box: Box, scroller: Element | undefined): Box | undefined {
    const area = !scroller && this.#inKeyboard(element) ? this.screen : this.areaOf(scroller);
    return area && overlap(box, area);
  }

  #inKeyboard(element: Element): boolean {
    return this.#keyboardHost !== undefined && isWithin(element, this.#keyboardHost);
  }

  #aboveKeyboard(box: Box): Box | undefined {
    const top = this.keyboard?.box.y;
    return top === undefined ? box : overlap(box, { ...this.screen, height: top });
  }

  #toEdge(box: Box): Box {
    if (box.y <= safeAreaPoints) return { ...box, y: 0, height: bottomOf(box) };
    const { height } = this.screen;
    return bottomOf(box) >= height - safeAreaPoints ? { ...box, height: height - box.y } : box;
  }
}
