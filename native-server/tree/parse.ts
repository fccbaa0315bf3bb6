import { AtlError } from "../../core/errors.ts";
import { points, type Element, type Source } from "./element.ts";
import { readTags } from "./xml.ts";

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
