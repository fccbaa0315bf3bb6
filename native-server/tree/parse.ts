import { SaxesParser } from "saxes";
import { AtlError, messageOf } from "../../core/errors.ts";
import type { Box, Size } from "../../core/screen/model.ts";
import { shorten } from "../../core/screen/text.ts";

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

const typePrefix = "XCUIElementType";
/** Far more than XCTest gives, and few enough to recurse over. */
const maxNesting = 500;

function unreadable(cause: string): AtlError {
  return new AtlError(
    "unreadable_screen",
    `The device gave no usable tree for the screen: ${cause}.`,
    "Try again, or look with `screenshot`. If it lasts, restart the app: `openApp` with `relaunch`.",
  );
}

function points(text: string | undefined): number {
  const value = Number(text);
  return Number.isFinite(value) ? value : 0;
}

function elementOf(
  tag: string,
  given: Record<string, string>,
  parent: Element | undefined,
  index: number,
): Element {
  const label = given.label ?? "";
  // `name` is the identifier, or else the label again.
  const name = given.name ?? "";
  return {
    type: tag.slice(typePrefix.length),
    identifier: name === label ? "" : name,
    label: label.trim(),
    value: given.value ?? "",
    placeholder: given.placeholderValue ?? "",
    traits: given.traits ?? "",
    enabled: given.enabled !== "false",
    visible: given.visible !== "false",
    accessible: given.accessible === "true",
    box: { x: points(given.x), y: points(given.y), width: points(given.width), height: points(given.height) },
    parent,
    children: [],
    index,
    lastIndex: index,
  };
}

/** Fails with `unreadable_screen` unless the XML describes a screen. */
export function parseSource(xml: string): Source {
  const elements: Element[] = [];
  const open: Element[] = [];
  let bundleId: string | undefined;
  let depth = 0;
  const parser = new SaxesParser({ position: false, xmlns: false });
  parser.on("opentag", ({ name, attributes }) => {
    if (!name.startsWith(typePrefix)) return;
    const parent = open.at(-1);
    const element = elementOf(name, attributes, parent, elements.length);
    if (parent) parent.children.push(element);
    else bundleId = attributes.bundleId;
    depth = Math.max(depth, open.length);
    if (depth > maxNesting) throw new Error(`it nests more than ${maxNesting} deep`);
    elements.push(element);
    open.push(element);
  });
  parser.on("closetag", ({ name }) => {
    const element = name.startsWith(typePrefix) ? open.pop() : undefined;
    if (element) element.lastIndex = elements.length - 1;
  });
  try {
    parser.write(xml).close();
  } catch (error) {
    throw unreadable(shorten(messageOf(error), 100).replace(/\.$/, ""));
  }
  const [root] = elements;
  if (!root || root.box.width <= 0 || root.box.height <= 0) throw unreadable("its elements have no size");
  return { root, elements, bundleId, depth };
}

/** One attribute of the root, still escaped, without reading the rest. */
export function rootAttribute(xml: string, name: "name" | "width" | "height"): string | undefined {
  const root = /<XCUIElementType[^>]*>/.exec(xml)?.[0] ?? "";
  return new RegExp(` ${name}="([^"]*)"`).exec(root)?.[1];
}

/** Undefined for a tree that has no size. */
export function screenSizeOf(xml: string): Size | undefined {
  const [width, height] = [points(rootAttribute(xml, "width")), points(rootAttribute(xml, "height"))];
  return width > 0 && height > 0 ? { width, height } : undefined;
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
