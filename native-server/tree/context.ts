import type { Element } from "./element.ts";
import { isReachable, type Item } from "./place.ts";

/** A container taller than this is a page or a form, and no longer a row. */
const maxRowPoints = 200;

function isWords({ description }: Item): boolean {
  return description.kind !== "control" && description.name !== "" && !description.exactOnly;
}

function rowWords({ description, children }: Item): string {
  const details = children.filter((child) => child.description.kind === "text");
  return [description.name, ...details.map((child) => child.description.name)].join(", ");
}

/** The first words inside each small container. */
function firstWords(items: Item[]): Map<Element, string> {
  const words = new Map<Element, string>();
  for (const item of items.filter(isWords)) {
    let outer = item.element.parent;
    for (; outer && outer.box.height <= maxRowPoints && !words.has(outer); outer = outer.parent) {
      words.set(outer, item.description.name);
    }
  }
  return words;
}

function containerWords({ parent }: Element, words: Map<Element, string>): string | undefined {
  let outer = parent;
  while (outer && outer.box.height <= maxRowPoints && !words.has(outer)) outer = outer.parent;
  return outer && words.get(outer);
}

/** Gives each control the words around it, and shows them where its own name is missing or repeated. */
export function addContext(items: Item[]): void {
  const words = firstWords(items);
  const counts = new Map<string, number>();
  const controls: Item[] = [];
  let latest: Item | undefined;
  let caption = "";
  for (const item of items) {
    const { description, element, parent, box } = item;
    if (isWords(item)) {
      // Of several texts on one line, the first is the caption.
      if (latest?.box.y !== box.y) caption = description.name;
      latest = item;
    }
    if (description.kind !== "control" || description.exactOnly) {
      item.context = parent?.description.name ?? "";
      continue;
    }
    const near = latest && Math.abs(box.y - latest.box.y) <= maxRowPoints / 2 ? caption : "";
    if (parent?.description.kind === "control") item.context = rowWords(parent);
    else if (element.type === "Cell") item.context = rowWords(item);
    else item.context = containerWords(element, words) ?? near;
    if (!isReachable(item)) continue;
    controls.push(item);
    counts.set(description.name, (counts.get(description.name) ?? 0) + 1);
  }
  for (const { description, element, context } of controls) {
    const { name, placeholder, identifier } = description;
    const unclear = name ? counts.get(name) !== 1 : !placeholder && !identifier;
    description.rowWords = context || undefined;
    // A row's own details follow it in the outline.
    if (unclear && context && element.type !== "Cell") description.row = context;
  }
}
