/** The one model that web pages and native apps are both read into. It also runs inside pages. */

/** In the coordinates that `tap` takes: CSS pixels of the top viewport, or screen points. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x, y` is the top left. */
export interface Box extends Point, Size {}

/** A control, a run of words, or a landmark. Fields that do not apply are left out. */
export interface ScreenNode {
  /** A `region` is a dialog, alert, sheet, keyboard or the like; its content follows it, deeper. */
  kind: "control" | "text" | "heading" | "region";
  /** Controls always have one; other nodes when `everyRef` asks, and when they were looked up. */
  ref?: string;
  /** The ARIA role (`text` for plain words), or the XCTest type in lower camel case. */
  role: string;
  /** The accessible name, or the words themselves. */
  name: string;
  /** A secure field gives one "•" for each character, never its text. */
  value?: string;
  /** A control's visible words, where they differ from its name. */
  text?: string;
  placeholder?: string;
  /** The test id, or else the element's id; the accessibility identifier in apps. */
  identifier?: string;
  href?: string;
  /** Words of its row or group, where the name alone is missing or repeated. */
  row?: string;
  /** More of its row's words, for a target's `row` to match. */
  rowWords?: string;
  /** A select's choices. */
  options?: string[];
  /** Why the page says that the value is invalid. */
  invalid?: string;
  checked?: boolean | "mixed";
  expanded?: boolean;
  selected?: boolean;
  disabled?: boolean;
  readOnly?: boolean;
  required?: boolean;
  focused?: boolean;
  secure?: boolean;
  /** Takes typed text. */
  editable?: boolean;
  /** Answers only to its whole name, as status-bar items do, and is left out of outlines. */
  exactOnly?: boolean;
  /** No scrolling would bring it under a finger: it is hidden, or behind a modal. Not outlined. */
  unreachable?: boolean;
  /** The next node continues the same line of prose, as around a link in a paragraph. */
  inline?: boolean;
  /** How many of the reading's nodes contain this one. */
  depth: number;
  box: Box;
  /** Where a finger would hit it now; null when it is off screen or covered. */
  tap: Point | null;
  /** Given on the web when `markup` asks. */
  markup?: { selector: string; tagName: string; type: string };
}

export type RefNode = ScreenNode & { ref: string };

/** An element that can be acted on now. `needsTap`: a person would tap it before typing in it. */
export type Reached = RefNode & { tap: Point; needsTap?: boolean };

export type Side = "above" | "below" | "left" | "right";

/** A summary of what scrolling one way would bring. */
export interface Beyond {
  /** Left out where counting would cost a walk of a very large page. */
  controls?: number;
  /** The nearest few headings, nearest first. */
  headings: string[];
}

export interface Reading {
  /** Differs after a navigation to a new document, or a change of app. */
  document: string;
  title: string;
  url?: string;
  bundleId?: string;
  viewport: Size;
  /** The main scroller's offset and full height, where they are known. */
  scroll?: { x: number; y: number; height: number };
  /** In reading order: the tree, depth first. */
  nodes: ScreenNode[];
  /** Those of `nodes` that have since scrolled out of view. For apps, which have no `scroll` to tell by. */
  outOfView?(): ScreenNode[];
  beyond: Partial<Record<Side, Beyond>>;
  /** One sentence for each thing that could not be read, such as a frame or a tree cut for depth. */
  gaps: string[];
}

/** One line of words as drawn. */
export interface TextRun {
  text: string;
  box: Box;
}

export interface Dialog {
  type: "alert" | "confirm" | "prompt" | "beforeunload" | "system";
  text: string;
  buttons: string[];
}

/** A ref as callers write it. */
export const refPattern = /^@?e\d+$/;

/** Where a link leads. One that only runs a script leads nowhere. */
export function destinationOf({ href }: ScreenNode): string | undefined {
  return href && !/^javascript:|#$/.test(href) ? href : undefined;
}

export function hasRef(node: ScreenNode): node is RefNode {
  return node.ref !== undefined;
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

export function roundBox({ x, y, width, height }: Box): Box {
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

/** The part that two boxes share, if any. */
export function overlap(a: Box, b: Box): Box | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}
