import { AtlError } from "../../core/errors.ts";
import type { Box, Size } from "../../core/screen/model.ts";
import { readTags } from "./xml.ts";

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

function blankElement(tag: string, parent: Element | undefined, index: number): Element {
  return {
    type: tag.slice(typePrefix.length),
    identifier: "",
    label: "",
    value: "",
    placeholder: "",
    traits: "",
    enabled: true,
    visible: true,
    accessible: false,
    box: { x: 0, y: 0, width: 0, height: 0 },
    parent,
    children: [],
    index,
    lastIndex: index,
  };
}

function setAttribute(element: Element, name: string, value: string): void {
  if (name === "x") element.box.x = points(value);
  else if (name === "y") element.box.y = points(value);
  else if (name === "width") element.box.width = points(value);
  else if (name === "height") element.box.height = points(value);
  else if (name === "enabled") element.enabled = value !== "false";
  else if (name === "visible") element.visible = value !== "false";
  else if (name === "accessible") element.accessible = value === "true";
  else if (name === "traits") element.traits = value;
  else if (name === "name") element.identifier = value;
  else if (name === "label") element.label = value;
  else if (name === "value") element.value = value;
  else if (name === "placeholderValue") element.placeholder = value;
}

/** Fails with `unreadable_screen` unless the XML describes a screen. */
export function parseSource(xml: string): Source {
  const elements: Element[] = [];
  /** One for each open tag. Appium wraps the root in a tag that is no element. */
  const open: (Element | undefined)[] = [];
  let current: Element | undefined;
  let bundleId: string | undefined;
  let depth = 0;
  const whole = readTags(xml, {
    open(tag) {
      if (open.length > maxNesting) throw unreadable(`it nests more than ${maxNesting} deep`);
      const parent = open.at(-1);
      current = tag.startsWith(typePrefix) ? blankElement(tag, parent, elements.length) : undefined;
      open.push(current);
      if (!current) return;
      parent?.children.push(current);
      elements.push(current);
      depth = Math.max(depth, open.length - (open[0] ? 1 : 2));
    },
    attribute(name, value) {
      if (name === "bundleId") bundleId ??= value;
      else if (current) setAttribute(current, name, value);
    },
    close() {
      const element = open.pop();
      if (!element) return;
      element.lastIndex = elements.length - 1;
      // `name` is the identifier, or else the label again.
      if (element.identifier === element.label) element.identifier = "";
      element.label = element.label.trim();
    },
  });
  const [root] = elements;
  if (!root || !whole) throw unreadable("it is not a whole XML document");
  if (root.box.width <= 0 || root.box.height <= 0) throw unreadable("its elements have no size");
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
