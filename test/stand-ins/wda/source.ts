import { meets, type Rect, type View } from "./view.ts";

const textTypes = new Set(["TextField", "SecureTextField", "SearchField", "TextView"]);
const accessibleTypes = new Set([
  ...textTypes,
  "Button",
  "StaticText",
  "Switch",
  "Slider",
  "Key",
  "Link",
  "PickerWheel",
  "Icon",
]);
const entities: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\n": "&#10;",
  "\r": "&#13;",
  "\t": "&#9;",
};

export const escapeXml = (text: string) => text.replace(/[&<>"\n\r\t]/g, (character) => entities[character]!);

function valueOf({ type, value, label, field, placeholder }: View) {
  if (type === "StaticText") return value || label;
  if (!textTypes.has(type)) return value;
  const text = field?.text ?? value ?? "";
  return (type === "SecureTextField" && field ? "•".repeat(Array.from(text).length) : text) || placeholder;
}

export const rectOf = ({ rect: { x, y, width, height } }: View) => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.round(width),
  height: Math.round(height),
});

/** A view's attributes as WebDriverAgent computes them, in the order in which it writes them. */
export function attributesOf(view: View, screen: Rect) {
  return {
    type: `XCUIElementType${view.type}`,
    value: valueOf(view) || undefined,
    name: view.id || view.label || undefined,
    label: view.label || undefined,
    enabled: view.enabled ?? true,
    visible: view.visible ?? meets(view.rect, screen),
    accessible: view.accessible ?? accessibleTypes.has(view.type),
    ...rectOf(view),
    placeholderValue: view.placeholder,
    traits: view.traits ?? "",
  };
}

export interface SourceOptions {
  excluded: string[];
  maxDepth: number;
  /** Only names a tag around the root. */
  scope?: string | null;
  bundleId: string;
}

export function xmlOf(root: View, { excluded, maxDepth, scope, bundleId }: SourceOptions) {
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>', ...(scope ? [`<${scope}>`] : [])];
  function write(view: View, depth: number, index: number) {
    const attributes: Record<string, unknown> = attributesOf(view, root.rect);
    attributes.index = index;
    if (depth === 0) attributes.bundleId = bundleId;
    const indent = "  ".repeat(depth);
    let tag = `${indent}<XCUIElementType${view.type}`;
    for (const name in attributes) {
      const value = attributes[name] as string | number | boolean | undefined;
      if (value !== undefined && !excluded.includes(name))
        tag += ` ${name}="${typeof value === "string" ? escapeXml(value) : value}"`;
    }
    const children = depth + 1 < maxDepth ? (view.children ?? []) : [];
    lines.push(tag + (children.length > 0 ? ">" : "/>"));
    children.forEach((child, at) => write(child, depth + 1, at));
    if (children.length > 0) lines.push(`${indent}</XCUIElementType${view.type}>`);
  }
  write(root, 0, 0);
  return [...lines, ...(scope ? [`</${scope}>`] : []), ""].join("\n");
}

export function jsonOf(view: View, screen = view.rect): object {
  const { value, name, label, enabled, visible, accessible, placeholderValue, traits, x, y, width, height } =
    attributesOf(view, screen);
  return {
    type: view.type,
    rawIdentifier: view.id ?? null,
    name: name ?? null,
    value: value ?? null,
    label: label ?? null,
    rect: { x, y, width, height },
    isEnabled: String(Number(enabled)),
    isVisible: String(Number(visible)),
    isAccessible: String(Number(accessible)),
    placeholderValue,
    traits,
    children: view.children?.length ? view.children.map((child) => jsonOf(child, screen)) : undefined,
  };
}
