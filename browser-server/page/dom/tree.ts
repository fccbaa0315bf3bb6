/** The tree as it is drawn: through shadow roots and their slots. */
import {
  childNodesOf,
  firstChildOf,
  lastChildOf,
  allIn,
  walkerOver,
  matches,
  nodeTypeOf,
  parentElementOf,
} from "../builtins.ts";
import { shadowOf, slotFor } from "./shadows.ts";

export const isElement = (node: Node): node is Element => nodeTypeOf(node) === 1;
export const isText = (node: Node): node is Text => nodeTypeOf(node) === 3;

export function isTag<Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] {
  return element.localName === tag;
}

export function parentOf(node: Element | Text): Element | null {
  return slotFor(node) ?? parentElementOf(node) ?? (node.parentNode as ShadowRoot | null)?.host ?? null;
}

export function childrenOf(element: Element): ArrayLike<Node> {
  const shadow = shadowOf(element);
  if (shadow) return shadow.childNodes;
  const assigned = isTag(element, "slot") ? element.assignedNodes() : undefined;
  if (assigned?.length) return assigned;
  // Most elements have one child or none, and WebKit is slow to make a list.
  const first = firstChildOf(element);
  if (!first) return [];
  return first === lastChildOf(element) ? [first] : childNodesOf(element);
}

/** The element itself, or else the nearest one around it, that passes the test. */
export function closest(
  start: Element | null,
  test: string | ((element: Element) => unknown),
): Element | null {
  for (let element = start; element; element = parentOf(element)) {
    if (typeof test === "string" ? matches(element, test) : test(element)) return element;
  }
  return null;
}

export function encloses(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== null;
}

/** A tree and all the shadow trees inside it. */
export function rootsIn(root: Document | ShadowRoot | Element): ParentNode[] {
  const roots: ParentNode[] = [root];
  const walker = walkerOver(document, root, NodeFilter.SHOW_ELEMENT);
  for (let node: Node | null = root; node; node = walker.nextNode()) {
    const shadow = isElement(node) && shadowOf(node);
    if (shadow) roots.push(...rootsIn(shadow));
  }
  return roots;
}

export function queryDeep(css: string, root: Document | Element = document): Element[] {
  return rootsIn(root).flatMap((tree) => allIn(tree, css));
}

export function activeElement(): Element | null {
  let active = document.activeElement;
  for (let inner = active; inner; inner = shadowOf(inner)?.activeElement ?? null) active = inner;
  return active;
}

/** The shadow roots that readings have come across. Observers and animations do not reach into them. */
export const knownRoots = new Set<ShadowRoot>();

export function liveRoots(): (Document | ShadowRoot)[] {
  for (const root of knownRoots) if (!root.isConnected) knownRoots.delete(root);
  return [document, ...knownRoots];
}
