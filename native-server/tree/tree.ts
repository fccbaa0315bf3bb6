import { collapse } from "./collapse.ts";
import { addContext } from "./context.ts";
import { isWithin, type Element, type Source } from "./element.ts";
import { bottomOf, Layers } from "./layers.ts";
import { parseSource } from "./parse.ts";
import { place, type Item } from "./place.ts";

/** One read of the screen. */
export interface Tree extends Source {
  layers: Layers;
  items: Item[];
  /** The app's display name. */
  appName: string;
  /** The navigation bar's title, which tells one screen of an app from another. */
  screenName: string;
}

function screenNameOf({ elements }: Source, items: Item[]): string {
  const bars = elements.filter(({ type }) => type === "NavigationBar");
  const bar = bars.findLast(({ visible }) => visible) ?? bars.at(-1);
  if (!bar) return "";
  const title = items.find(
    ({ element, description }) => description.kind === "heading" && isWithin(element, bar),
  );
  return title?.description.name ?? (bar.identifier || bar.label);
}

export function readTree(xml: string): Tree {
  const source = parseSource(xml);
  const layers = new Layers(source);
  const items = place(collapse(source.root), layers);
  addContext(items);
  const appName = source.root.label || source.root.identifier.trim();
  // The outline's first line already has the app's name.
  const echo = items.find(
    ({ description }) => description.kind === "heading" && description.name === appName,
  );
  if (echo) echo.description.exactOnly = true;
  return { ...source, layers, items, appName, screenName: screenNameOf(source, items) };
}

/** An element's own item, and those below it. */
export function itemsIn({ items }: Tree, outer: Element): Item[] {
  return items.filter(({ element }) => isWithin(element, outer));
}

/** Whether a screen, sheet or keyboard is part of the way in. */
export function isSliding({ elements, layers }: Tree): boolean {
  const { screen, keyboard, modal } = layers;
  const isPanel = ({ box }: Element): boolean => box.width === screen.width && box.height > screen.height / 2;
  return (
    [keyboard, modal].some((rising) => rising && bottomOf(rising.box) > screen.height + 1) ||
    elements.some(
      (element) => isPanel(element) && element.box.x !== 0 && Math.abs(element.box.x) < screen.width,
    )
  );
}

export function isLoading({ items }: Tree): boolean {
  return items.some(({ element, tap }) => element.type === "ActivityIndicator" && tap);
}
