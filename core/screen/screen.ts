import type { Deadline } from "../deadline.ts";
import type { Queue } from "../queue.ts";
import type { KeyStroke } from "./keys.ts";
import type { Box, Dialog, Point, Reading, RefNode, ScreenNode, Size, TextRun, Reached } from "./model.ts";

export interface ReadOptions {
  /** `screen`: what a person sees now. `page`: also what scrolling would bring. */
  scope: "screen" | "page";
  /** Only the element with this ref and what is inside it. */
  within?: string;
  /**
   * Folded text. The reader may leave out nodes whose role and words (name, text, value, placeholder,
   * identifier, row) do not contain it, and should then add the `unreachable` controls that do.
   */
  mentioning?: string;
  everyRef?: boolean;
  markup?: boolean;
  /** An app numbers its refs afresh from `e0`, first the nodes that pass this test. A page keeps its refs. */
  renumber?: (node: ScreenNode) => boolean;
}

/** `real` input comes from XCTest or XTEST, `dom` input from events made in the page. */
export type InputKind = "real" | "dom";

export interface InputOptions {
  /** The caller's choice; the server's default when left out. */
  input?: InputKind;
}

export interface TapOptions extends InputOptions {
  count?: 1 | 2;
  button?: "left" | "right";
  holdMs?: number;
  /** The element that must receive the tap, when it is aimed at one. */
  ref?: string;
}

export type Direction = "up" | "down" | "left" | "right";

export type Gesture =
  | { type: "swipe" | "drag"; from: Point; to: Point; durationMs: number }
  | { type: "pinch"; centre: Point; scale: number; durationMs: number };

export interface TextEntry extends InputOptions {
  text: string;
  /** Replace what the field holds, or else add to its end. */
  replace: boolean;
}

export interface ScrollRequest {
  /** The way that the view travels over the content: `down` shows what is below. */
  direction: Direction | "top" | "bottom";
  distance?: number;
  /** Scroll this element, or the scroller around it, in place of the main one. */
  within?: string;
}

/** What an action started, besides what the screen now shows. */
export interface Effects {
  /** One sentence each: an exception, a failed request, a new tab, a download. */
  notes: string[];
  /** A dialog that blocks the screen, so that it cannot be read. */
  dialog?: Dialog;
  /** The action closed this screen. */
  closed?: boolean;
  /** The kind of input that was really used, if any. */
  input?: InputKind;
}

export interface Picture {
  /** PNG bytes. */
  png: Buffer;
  /** What it shows, in tap coordinates. A whole page starts above the viewport once it has scrolled. */
  box: Box;
}

export interface DialogAnswer {
  accept: boolean;
  button?: string;
  text?: string;
}

/**
 * Reading and touching one screen: a tab, or the device's display. Callers hold `queue`, except for
 * `nextChange` and the dialog methods. A read may be served from an earlier one of the same call
 * (the same `Deadline`) when no input or `nextChange` came between. What a screen cannot do, it
 * refuses with `unsupported`.
 */
export interface Screen {
  /** The tab id, or `native`. */
  readonly id: string;
  readonly queue: Queue;

  read(options: ReadOptions, deadline: Deadline): Promise<Reading>;
  /** The element as it is now, with its whole value. Fails with `stale_ref` if it is gone. */
  byRef(ref: string, deadline: Deadline): Promise<RefNode>;
  /** Matches in document order, hidden ones too (`unreachable`): at most `limit`, visible ones first. */
  bySelector(
    selector: string,
    limit: number,
    deadline: Deadline,
  ): Promise<{ nodes: RefNode[]; total: number }>;
  /** The element with keyboard focus. */
  focused(deadline: Deadline): Promise<RefNode | undefined>;
  /** A page that is zoomed in, or under a keyboard, shows a part that may start away from its corner. */
  viewport(deadline: Deadline): Promise<Size & Partial<Point>>;
  /** Resolves when the screen may have changed since it was last read, and after `maxMs` at the latest. */
  nextChange(maxMs: number, deadline: Deadline): Promise<void>;
  /**
   * Scrolls on to rows that a lazy list has not made yet, when a name was not found; `step` counts
   * from 0 for each search. False when there is nowhere left to look. Pages have no need of it.
   */
  seek?(step: number, deadline: Deadline): Promise<boolean>;

  /**
   * Scrolls the element into view and waits until it is still. Fails with `not_actionable`, naming
   * the cause, if it is hidden or covered; the caller retries, and checks `disabled` itself.
   */
  reach(ref: string, deadline: Deadline): Promise<Reached>;
  /** Runs input, then waits, up to a cap, for what it started. All input is sent inside this. */
  perform(input: () => Promise<void>, deadline: Deadline): Promise<Effects>;

  /** Each kind of input returns only once the screen has received it. */
  tap(point: Point, options: TapOptions, deadline: Deadline): Promise<void>;
  gesture(gesture: Gesture, options: InputOptions, deadline: Deadline): Promise<void>;
  press(stroke: KeyStroke, options: InputOptions, deadline: Deadline): Promise<void>;
  /** Gives keyboard focus without setting off the control. */
  focus(node: Reached, options: InputOptions, deadline: Deadline): Promise<void>;
  /**
   * Focuses a field and enters text, or sets a slider, date or wheel from it; `not_actionable` for
   * other kinds. The caller reads the value back and compares it with the text, or with what this
   * returns where the control spells values its own way (a slider at "0.5" reads "50%").
   */
  enter(node: Reached, entry: TextEntry, deadline: Deadline): Promise<string | undefined>;
  /**
   * Picks by label or value in a control with choices of its own (a select, wheel or segmented
   * control), and gives the `value` that it should then read: the labels, joined by ", ". For any
   * other control it does nothing and gives undefined; the caller then opens it and taps the option.
   */
  choose(node: Reached, choices: string[], deadline: Deadline): Promise<string | undefined>;
  /** Gives how far the view really moved; down and right are positive. */
  scroll(request: ScrollRequest, deadline: Deadline): Promise<Point>;

  /** The viewport, the whole page, or a box in tap coordinates; never with marks drawn on it. */
  picture(area: "screen" | "page" | Box, deadline: Deadline): Promise<Picture>;
  /** The words of `picture("page")`, line by line, in tap coordinates. No secure text. */
  textRuns(deadline: Deadline): Promise<TextRun[]>;
  /** Draws each element's index beside it, in place of earlier marks. Apps cannot be drawn on. */
  drawMarks?(refs: string[], deadline: Deadline): Promise<void>;

  dialog(deadline: Deadline): Promise<Dialog | undefined>;
  /** Fails with `not_found` if no dialog is open, or it has no such button. */
  answerDialog(answer: DialogAnswer, deadline: Deadline): Promise<void>;
}
