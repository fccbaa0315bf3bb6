/** Keys for elements. A key follows its item through a re-render, and never passes to another item. */
import type { ScreenNode } from "../../../core/screen/model.ts";
import { nowhere } from "../dom/geometry.ts";
import { queryDeep } from "../dom/tree.ts";
import { Failure } from "../failure.ts";
import { controlNode } from "../read/describe.ts";
import { controlRole } from "../read/roles.ts";
import { Rows } from "../read/rows.ts";
import type { Found } from "../read/walk.ts";
import { identify, isSameItem, type Identity } from "./identity.ts";

const maxEntries = 100_000;

export const documentId = crypto
  .getRandomValues(new Uint32Array(2))
  .reduce((id, part) => id + part.toString(36), "");

interface Entry {
  key: string;
  element: WeakRef<Element>;
  tag: string;
  /** Its role, if it was listed as a control. */
  role?: string;
  /** The words that told it from its namesakes. */
  row?: string;
  identity: Identity;
}

const byKey = new Map<string, Entry>();
const byElement = new WeakMap<Element, Entry>();
/** Null for a print that two elements have had at once. */
const byPrint = new Map<string, Entry | null>();
let issued = 0;
/** The last two keys: choosing from a list acts on the list, and then on an option. */
let actedOn: string[] = [];

const plain: ScreenNode = { kind: "text", role: "text", name: "", depth: 0, box: nowhere, tap: null };

function identityNow(element: Element, knownRole: string | undefined, rows: Rows): Identity {
  const role = controlRole(element) ?? knownRole;
  return identify(element, role ? controlNode(element, role) : plain, rows);
}

/** The entry's element, if it is in the page and has not been reused for another item. */
function holder(entry: Entry, rows: Rows): Element | undefined {
  const element = entry.element.deref();
  if (!element?.isConnected || byElement.get(element) !== entry) return undefined;
  return isSameItem(entry.identity, identityNow(element, entry.role, rows), actedOn.includes(entry.key))
    ? element
    : undefined;
}

function bind(entry: Entry, element: Element, identity: Identity, rows: Rows): void {
  if (entry.identity.print !== identity.print && byPrint.get(entry.identity.print) === entry) {
    byPrint.delete(entry.identity.print);
  }
  if (entry.element.deref() !== element) entry.element = new WeakRef(element);
  entry.identity = identity;
  byElement.set(element, entry);
  const rival = byPrint.get(identity.print);
  const isShared = rival === null || (rival && rival !== entry && holder(rival, rows));
  byPrint.set(identity.print, identity.twin || isShared ? null : entry);
}

function create(element: Element, identity: Identity): Entry {
  const entry = {
    key: `${documentId}:${++issued}`,
    element: new WeakRef(element),
    tag: element.localName,
    identity,
  };
  byKey.set(entry.key, entry);
  const oldest = byKey.get(`${documentId}:${issued - maxEntries}`);
  if (oldest) {
    byKey.delete(oldest.key);
    byPrint.delete(oldest.identity.print);
  }
  return entry;
}

/** Gives each node the key of its item, as its `ref`. */
export function assignKeys(found: Found[]): void {
  const rows = new Rows();
  const identities = found.map(({ element, node }) =>
    node.kind === "control" ? identify(element, node, rows) : identityNow(element, undefined, rows),
  );
  const holders = new Map<string, Element | null>();
  identities.forEach(({ print }, index) => {
    const { element } = found[index] as Found;
    holders.set(print, holders.has(print) && holders.get(print) !== element ? null : element);
  });
  found.forEach(({ element, node }, index) => {
    const identity = identities[index] as Identity;
    let entry = byElement.get(element);
    if (entry && (entry.element.deref() !== element || !byKey.has(entry.key))) entry = undefined;
    if (entry?.identity.print !== identity.print) {
      const earlier = identity.twin || !holders.get(identity.print) ? undefined : byPrint.get(identity.print);
      if (earlier && !holder(earlier, rows)) entry = earlier;
      else if (entry && !isSameItem(entry.identity, identity, actedOn.includes(entry.key))) entry = undefined;
    }
    entry ??= create(element, identity);
    if (node.kind === "control") Object.assign(entry, { role: node.role, row: node.row ?? entry.row });
    bind(entry, element, identity, rows);
    node.ref = entry.key;
  });
}

export function keyOf(element: Element): string {
  const node = { ...plain };
  assignKeys([{ element, node }]);
  return node.ref as string;
}

function successor(entry: Entry, rows: Rows): Element | undefined {
  const { print } = entry.identity;
  if (byPrint.get(print) !== entry) return undefined;
  const candidates = queryDeep(CSS.escape(entry.tag))
    .filter((element) => element.getClientRects().length > 0 || entry.tag === "input")
    .map((element) => ({ element, identity: identityNow(element, entry.role, rows) }))
    .filter(({ identity }) => identity.print === print);
  const [only] = candidates;
  if (!only || candidates.length > 1 || only.identity.twin) return undefined;
  bind(entry, only.element, only.identity, rows);
  return only.element;
}

export function lookUp(key: string): { element: Element; role?: string; row?: string } {
  const entry = byKey.get(key);
  const rows = new Rows();
  const element = entry && (holder(entry, rows) ?? successor(entry, rows));
  if (!element) throw new Failure("stale_ref", "is no longer on the page");
  return { element, role: entry.role, row: entry.row };
}

export function noteActionOn(key: string): void {
  actedOn = [...new Set([key, ...actedOn])].slice(0, 2);
}

export const elementOf = (key: string): Element => lookUp(key).element;
