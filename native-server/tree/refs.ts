import { groupBy } from "../../core/group-by.ts";
import { ancestorOf, isWithin } from "./parse.ts";
import type { Item } from "./place.ts";
import type { Tree } from "./tree.ts";

/** One element over time. XCTest's trees have no ids, so it is known by its words and its place in them. */
export interface Identity {
  key: string;
  ref?: string;
}

interface Entry {
  item: Item;
  /** The app, and the screen or alert, that it belongs to. */
  scope: string;
  identity?: Identity;
}

/** Past this many, the oldest refs are forgotten, and so become stale. */
const maxRefs = 20_000;

function scopeOf({ element, description }: Item, { appName, screenName, layers }: Tree): string {
  if (layers.modal && isWithin(element, layers.modal)) return `${appName}\0\0${layers.modal.label}`;
  const inTabBar = element.type === "Button" && ancestorOf(element, ({ type }) => type === "TabBar");
  return inTabBar || description.exactOnly ? appName : `${appName}\0${screenName}`;
}

function nameKey({ item: { description, parent }, scope }: Entry): string {
  const row = parent?.description.kind === "control" ? parent.description.name : "";
  return `${scope}\0${description.role}\0${description.name}\0${description.identifier}\0${row}`;
}

/** For a control whose label changes. A row is never known this way: lists give a deleted row's id to the next. */
function renamedKey({ item, scope }: Entry): string | undefined {
  const { description, element, box, context } = item;
  if (element.type === "Cell" || ancestorOf(element, ({ type }) => type === "Cell")) return undefined;
  if (description.identifier) return `${scope}\0${description.role}\0${description.identifier}\0${context}`;
  return description.editable ? `${scope}\0${description.role}\0${box.x},${box.y}` : undefined;
}

/** Gives elements refs that follow them from tree to tree, and that never pass to another element. */
export class Refs {
  readonly #numbered = new Map<string, Identity>();
  /** The latest tree's elements, and the earlier ones that have a ref. */
  #known = new Map<string, Identity>();
  #entries: Entry[] = [];
  #identities = new Map<Item, Identity>();
  #items = new Map<Identity, Item>();
  #next = 0;

  follow(tree: Tree): void {
    const entries = tree.items.map((item): Entry => ({ item, scope: scopeOf(item, tree) }));
    const keys = new Map<Entry, string>();
    for (const [key, twins] of groupBy(entries, (entry) => `${nameKey(entry)}\0${entry.item.context}`)) {
      // When one of several identical things goes, nothing says which, so their number is in the key.
      twins.forEach((entry, index) =>
        keys.set(entry, twins.length > 1 ? `${key}\0${index}/${twins.length}` : key),
      );
    }
    for (const [entry, key] of keys) entry.identity = this.#known.get(key);
    this.#matchLoosely(entries, nameKey);
    this.#matchLoosely(entries, renamedKey);

    this.#known = new Map();
    this.#identities = new Map();
    this.#items = new Map();
    for (const [entry, key] of keys) {
      const identity = (entry.identity ??= { key });
      identity.key = key;
      this.#identities.set(entry.item, identity);
      this.#items.set(identity, entry.item);
    }
    for (const identity of this.#numbered.values()) this.#known.set(identity.key, identity);
    for (const identity of this.#items.keys()) this.#known.set(identity.key, identity);
    this.#entries = entries;
  }

  /** Of an item of the latest tree. */
  identityOf(item: Item): Identity | undefined {
    return this.#identities.get(item);
  }

  /** Gives a ref to an item of the latest tree, unless it has one. */
  refOf(item: Item): string {
    const identity = this.identityOf(item) ?? { key: "" };
    if (identity.ref === undefined) {
      identity.ref = `e${this.#next++}`;
      this.#numbered.set(identity.ref, identity);
      this.#numbered.delete(`e${this.#next - maxRefs - 1}`);
    }
    return identity.ref;
  }

  /** Its item in the latest tree. */
  itemOf(which: string | Identity | undefined): Item | undefined {
    const identity = typeof which === "string" ? this.#numbered.get(which) : which;
    return identity && this.#items.get(identity);
  }

  renumber(): void {
    for (const identity of [...this.#numbered.values(), ...this.#items.keys()]) identity.ref = undefined;
    this.#numbered.clear();
    this.#next = 0;
  }

  /** Pairs a new element with one that has just gone, where each is the only one with its key. */
  #matchLoosely(entries: Entry[], keyOf: (entry: Entry) => string | undefined): void {
    if (this.#entries.length === 0 || entries.every((entry) => entry.identity)) return;
    const claimed = new Set(entries.map((entry) => entry.identity));
    const earlier = groupBy(this.#entries, keyOf);
    for (const [key, [entry, rival]] of groupBy(entries, keyOf)) {
      if (key === undefined) continue;
      const [was, wasRival] = earlier.get(key) ?? [];
      if (entry && was && !rival && !wasRival && !claimed.has(was.identity)) entry.identity ??= was.identity;
    }
  }
}
