import { groupBy } from "../../core/group-by.ts";
import { enclosing } from "./element.ts";
import type { Item } from "./place.ts";
import type { Tree } from "./tree.ts";

/** One element over time. XCTest's trees have no ids, so it is known by its words and its place in them. */
export interface Identity {
  key: string;
  ref: string | undefined;
  /** Its item in the latest tree. */
  item: Item | undefined;
  /** A lazy list dropped it from the tree when ATL scrolled it out of view. */
  scrolledOff: boolean;
}

interface Entry {
  item: Item;
  /** The app, and the screen or alert, that it belongs to. */
  scope: string;
  /** Its scope, and its own words. */
  nameKey: string;
  /** No other entry of its tree has this. */
  key: string;
  identity: Identity | undefined;
}

/** Past this many, the oldest refs are forgotten, and so become stale. */
const maxRefs = 20_000;

function newIdentity(key: string): Identity {
  return { key, ref: undefined, item: undefined, scrolledOff: false };
}

function scopeOf({ element, description }: Item, { appName, screenName, layers }: Tree): string {
  if (layers.inModal(element)) return `${appName}\0\0${layers.modal?.label}`;
  const inTabBar = element.type === "Button" && enclosing(element, "TabBar");
  return inTabBar || description.exactOnly ? appName : `${appName}\0${screenName}`;
}

function entriesOf(tree: Tree): Entry[] {
  const entries = tree.items.map((item): Entry => {
    const { description, parent, context } = item;
    const scope = scopeOf(item, tree);
    const row = parent?.description.kind === "control" ? parent.description.name : "";
    const nameKey = `${scope}\0${description.role}\0${description.name}\0${description.identifier}\0${row}`;
    return { item, scope, nameKey, key: `${nameKey}\0${context}`, identity: undefined };
  });
  for (const twins of groupBy(entries, ({ key }) => key).values()) {
    // When one of several identical things goes, nothing says which, so their number is in the key.
    if (twins.length > 1) twins.forEach((twin, index) => (twin.key += `\0${index}/${twins.length}`));
  }
  return entries;
}

/** For a control whose label changes. A row is never known this way: lists give a deleted row's id to the next. */
function renamedKey({ item, scope }: Entry): string | undefined {
  const { description, element, box, context } = item;
  if (element.type === "Cell" || enclosing(element, "Cell")) return undefined;
  if (description.identifier) return `${scope}\0${description.role}\0${description.identifier}\0${context}`;
  return description.editable ? `${scope}\0${description.role}\0${box.x},${box.y}` : undefined;
}

/** Gives elements refs that follow them from tree to tree, and that never pass to another element. */
export class Refs {
  readonly #numbered = new Map<string, Identity>();
  /** The latest tree's elements, and the earlier ones that have a ref. */
  readonly #known = new Map<string, Identity>();
  #entries: Entry[] = [];
  #identities = new Map<Item, Identity>();
  #next = 0;

  follow(tree: Tree): void {
    const entries = entriesOf(tree);
    for (const entry of entries) entry.identity = this.#known.get(entry.key);
    this.#matchLoosely(entries, ({ nameKey }) => nameKey);
    this.#matchLoosely(entries, renamedKey);

    const earlier = this.#identities;
    for (const identity of earlier.values()) identity.item = undefined;
    this.#identities = new Map();
    for (const entry of entries) {
      const { item, key } = entry;
      const identity = (entry.identity ??= newIdentity(key));
      if (identity.key !== key) this.#known.delete(identity.key);
      this.#known.set(key, identity);
      identity.key = key;
      identity.item = item;
      identity.scrolledOff = false;
      this.#identities.set(item, identity);
    }
    for (const identity of earlier.values()) this.#forgetIfUnused(identity);
    this.#entries = entries;
  }

  /** An item of an earlier tree gets one that names nothing. */
  identityOf(item: Item): Identity {
    return this.#identities.get(item) ?? newIdentity("");
  }

  /** Gives a ref to an item of the latest tree, unless it has one. */
  refOf(item: Item): string {
    const identity = this.identityOf(item);
    if (identity.ref === undefined) {
      identity.ref = `e${this.#next++}`;
      this.#numbered.set(identity.ref, identity);
      this.#withdraw(`e${this.#next - maxRefs - 1}`);
    }
    return identity.ref;
  }

  /** Its item in the latest tree. */
  itemOf(ref: string): Item | undefined {
    return this.#numbered.get(ref)?.item;
  }

  renumber(): void {
    for (const ref of this.#numbered.keys()) this.#withdraw(ref);
    this.#next = 0;
  }

  #withdraw(ref: string): void {
    const identity = this.#numbered.get(ref);
    if (!identity) return;
    this.#numbered.delete(ref);
    identity.ref = undefined;
    this.#forgetIfUnused(identity);
  }

  #forgetIfUnused({ key, ref, item }: Identity): void {
    if (!item && ref === undefined) this.#known.delete(key);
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
