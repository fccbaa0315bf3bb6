/** What can be told from the XML without parsing it. All of it holds for cheap reads too. */
import type { Size } from "../../core/screen/model.ts";
import { points } from "./element.ts";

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

export function hasKeyboard(xml: string): boolean {
  return xml.includes("<XCUIElementTypeKeyboard ");
}

export function hasSpinner(xml: string): boolean {
  return xml.includes("<XCUIElementTypeActivityIndicator ");
}

/** What a full and a cheap read have in common. A highlighted row is no answer yet, so traits go too. */
export function gist(xml: string): string {
  return xml.replace(/(?: (?:visible|accessible|traits)="[^"]*")+/g, "");
}

/** The names of the bars and alerts, which tell one screen of an app from the next. */
function landmarks(xml: string): string[] {
  return xml.match(/<XCUIElementType(?:NavigationBar|Alert|Sheet)\b[^>]*? name="[^"]+"/g) ?? [];
}

/** A form puts its keyboard away at once, and moves on when it is ready. */
export function mayMoveOn(before: string, seen: string): boolean {
  if (!hasKeyboard(before) || hasKeyboard(seen)) return false;
  const known = new Set(landmarks(before));
  return landmarks(seen).every((landmark) => known.has(landmark));
}
