import type { Box } from "../../core/screen/model.ts";

/** One node of WebDriverAgent's XML. Texts that it leaves out are empty. */
export interface Element {
  /** XCTest's name without its prefix: `Button`. */
  type: string;
  identifier: string;
  label: string;
  value: string;
  placeholder: string;
  traits: string;
  enabled: boolean;
  visible: boolean;
  accessible: boolean;
  box: Box;
  parent: Element | undefined;
  children: Element[];
  /** Its place in document order, and that of its last descendant. */
  index: number;
  lastIndex: number;
}

export interface Source {
  root: Element;
  /** All of them, in document order. */
  elements: Element[];
  bundleId: string | undefined;
  /** How many levels lie below the root. */
  depth: number;
}

/** A length or position in the XML. */
export function points(text: string | undefined): number {
  const value = Number(text);
  return Number.isFinite(value) ? value : 0;
}

/** Whether `inner` is `outer` or lies below it. */
export function isWithin(inner: Element, outer: Element): boolean {
  return inner.index >= outer.index && inner.index <= outer.lastIndex;
}

export function ancestorOf(element: Element, test: (ancestor: Element) => boolean): Element | undefined {
  let ancestor = element.parent;
  while (ancestor && !test(ancestor)) ancestor = ancestor.parent;
  return ancestor;
}

/** The nearest ancestor of a type. */
export function enclosing(element: Element, type: string): Element | undefined {
  return ancestorOf(element, (outer) => outer.type === type);
}
