import type { Rect, Touch, View } from "./view.ts";

type Done = unknown;

export interface Launch {
  arguments: string[];
  environment: Record<string, string>;
}

/** An app on the stand-in phone. Every method may be async. */
export interface App {
  bundleId: string;
  name: string;
  /** It comes with iOS. */
  system?: boolean;
  /** URL schemes that it opens, without the colon. */
  schemes?: string[];
  /** The content of its window. */
  views(): View[] | Promise<View[]>;
  /** A capture to serve in place of the tree that `views` would make. */
  xml?: string;
  /** Gets the touches that no alert, keyboard or view's own handler took. */
  touch?(touch: Touch): Done;
  /** Gets typed text while no view's field has focus; `\n`, `\t` and `\b` are keys. */
  type?(text: string): Done;
  /** Gets hardware keys by XCTest's names (`XCUIKeyboardKeyEscape`, `a`), with XCUIKeyModifierFlags. */
  key?(key: string, modifierFlags: number): Done;
  /** PNG bytes of the whole screen, in place of a drawing of its views. */
  screenshot?(): Promise<Buffer>;
  openUrl?(url: string): Done;
  /** A new process has started, with none of the last one's state. */
  launched?(launch: Launch): Done;
  terminated?(): Done;
  cameToFront?(): Done;
  wentBehind?(): Done;
  rotated?(): Done;
}

export interface Alert {
  title: string;
  message?: string;
  buttons: string[];
  /** The text in its field, if it has one. */
  field?: { text: string };
  /** An action sheet. */
  sheet?: boolean;
  /** Safari draws a page's dialog as plain views over this area, and its toolbars still work. */
  within?: Rect;
  /** The app that shows it. Without one it is the system's, and SpringBoard becomes the active app. */
  bundleId?: string;
  onAnswer?(button: string, text: string | undefined): Done;
}
