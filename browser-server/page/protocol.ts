/**
 * What the server and the page script say to each other. Elements go by key, which names one item of
 * one document; the server turns keys into refs. Coordinates are those of the frame that is called.
 */
import type { ErrorCode } from "../../core/errors.ts";
import type { KeyStroke } from "../../core/screen/keys.ts";
import type { Box, Point, Reached, Reading, RefNode, TextRun } from "../../core/screen/model.ts";

/** Where a frame's viewport lies in its parent's. */
export interface Placement extends Point {
  scale: number;
  /** The part of the frame that can be seen, in its own coordinates. */
  view: Box | null;
}

/** An `iframe` element. */
export interface FrameSlot extends Placement {
  key: string;
  name: string;
}

export interface FrameQuery {
  scope: "screen" | "page";
  within?: string;
  mentioning?: string;
  everyRef?: boolean;
  markup?: boolean;
  /** Given for a frame inside another. */
  view?: Box | null;
}

export interface FrameReading extends Reading {
  /** Each frame's content belongs before the node at `index`. */
  frames: (FrameSlot & { index: number; depth: number })[];
  version: string;
}

/** A `blank` tap is kept from the page. */
export type InputSort = "blank" | "tap" | "doubleTap" | "rightTap" | "hover" | "key" | "gesture";

export interface Receipt {
  received: boolean;
  /** The document that awaited the input has gone, so `received` is a guess. */
  departed?: true;
  /** What the tap would have hit in place of its target. It was kept from the page. */
  intercepted?: string;
  /** After a mouse's drag-and-drop, WebKit takes the button to be down still, and drops the next `pointerdown`. */
  stuck?: boolean;
  /** The page did not take the touch for itself, and yet Safari made no click of it. */
  unclicked?: boolean;
}

export interface Tap {
  point: Point;
  count: number;
  button: "left" | "right";
  holdMs: number;
}

export interface Stroke {
  from: Point;
  to: Point;
  durationMs: number;
}

export interface Scrolling {
  direction: "up" | "down" | "left" | "right" | "top" | "bottom";
  distance?: number;
  within?: string;
}

export interface SentFile {
  name: string;
  type: string;
  base64: string;
}

export interface Aftermath {
  notes: string[];
  /** A link was followed or a form sent, so a new document or a download is probably on its way. */
  leaving: boolean;
}

export interface LaidRuler {
  box: Box;
  /** The part of the page that a finger can reach. */
  view: Box;
  /** Screen points to a CSS pixel, as the page has it. */
  scale: number;
  /** How many places there are to try. */
  places: number;
}

/** A promise costs a second round trip, so these calls give one only when they must. */
export type Eventually<T> = T | Promise<T>;

export interface PageApi {
  /** Null when `knownVersion` still holds. */
  read(query: FrameQuery, knownVersion?: string): FrameReading | null;
  describe(key: string, view?: Box | null): RefNode;
  select(selector: string, limit: number, view?: Box | null): { nodes: RefNode[]; total: number };
  focused(view?: Box | null): RefNode | null;
  /** What can be seen, the whole page, and a picture's pixels to a CSS pixel, which grow with a phone's zoom. */
  extent(): { view: Box; page: Box; pixelRatio: number };
  nextChange(maxMs: number): Promise<void>;
  quietFor(stabilityMs: number, maxMs: number): Promise<boolean>;
  textRuns(): TextRun[];
  html(): string;
  /** A null key keeps its number, for an element of another frame. */
  drawMarks(keys: (string | null)[]): void;
  showMarks(shown: boolean): void;

  frames(): FrameSlot[];
  /** The frame under a point, or else the one with the focus. */
  frameAt(point?: Point): FrameSlot | null;
  placeFrame(key: string): FrameSlot;
  introduce(token: string): void;
  frameToken(key: string): Promise<string | null>;

  reach(key: string): Eventually<Reached>;
  /** Brings a point of a child frame under a finger, and gives the frame's place then. */
  reachInFrame(key: string, point: Point): Eventually<FrameSlot>;
  expectInput(sort: InputSort, key?: string): void;
  expectNothing(): void;
  receipt(maxMs: number): Promise<Receipt>;
  layRuler(label: string, place: number): LaidRuler;
  removeRuler(): void;
  viewAtRest(): Promise<void>;
  tap(tap: Tap, key?: string): Promise<void>;
  hover(point: Point): void;
  drag(stroke: Stroke): Promise<void>;
  swipe(stroke: Stroke): Promise<void>;
  /** False when the page did nothing with it. */
  pinch(centre: Point, scale: number, durationMs: number): Promise<boolean>;
  press(stroke: KeyStroke): void;
  focus(key: string): void;
  enter(key: string, text: string, replace: boolean): Eventually<string | null>;
  /** Whether the page handled the paste itself. */
  paste(key: string | null, text: string, files: SentFile[]): boolean;
  upload(key: string | null, files: SentFile[]): "input" | "drop";
  choose(key: string, choices: string[]): string | null;
  scroll(request: Scrolling): Point;

  /** `quiet`: the script touched nothing, so there is nothing to wait for. */
  evaluate(script: string): Eventually<Evaluated>;
  staysQuiet(): Promise<boolean>;
  /** Calls a function, given as source, with an element (the root, for null), an argument and some helpers. */
  apply(key: string | null, source: string, argument: unknown): unknown;
  /** Waits for what the action started; in a `fresh` document, for what its loading started. */
  settle(maxMs: number, fresh: boolean): Promise<Aftermath>;
}

export interface Evaluated {
  value: unknown;
  /** `so far` where the inspector does not tell of a script's navigation, and the page hears of it only later. */
  quiet: boolean | "so far";
  /** The version of the last reading, if the script has left it true. */
  standing?: string;
}

export interface Call {
  method: keyof PageApi;
  args: unknown[];
  /** The action under way, or 0. */
  action: number;
  /** Counts up from call to call. */
  serial: number;
}

/** Begins a console message that is for the server alone. */
export const interruptionMark = "__atl ";

/** How far the page had got when it opened a dialog, or was left. */
export interface Interruption {
  kind: "dialog" | "answered" | "departure";
  /** It expected real input, and none had come. */
  awaitsInput: boolean;
  /** The `serial` of the last call that had begun, in the top frame only. */
  lastCall?: number;
}

export type Reply = { value?: unknown; failure?: { code: ErrorCode; message: string; hint?: string } };
