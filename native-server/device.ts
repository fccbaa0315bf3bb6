import type { Deadline } from "../core/deadline.ts";
import type { PortStatus } from "../core/port.ts";
import type { Queue } from "../core/queue.ts";
import type { KeyStroke } from "../core/screen/keys.ts";
import type { Box, Dialog, Point, Size } from "../core/screen/model.ts";
import type { DialogAnswer, Gesture } from "../core/screen/screen.ts";
import type { SimulatorControl } from "./simulator-control.ts";

export type * from "./simulator-control.ts";

export const safariBundleId = "com.apple.mobilesafari";
export const springboardBundleId = "com.apple.springboard";

/** The levels of a tree that a runner reads. XCTest's snapshots are reported to fail a little past it. */
export const maxTreeDepth = 60;

/** XCTest does not say what kind an alert is, so that is inferred from its buttons. */
export function alertWith(text: string, buttons: string[]): Dialog {
  return { type: buttons.length > 1 ? "confirm" : "alert", text, buttons };
}

/** The source of the devices that 9223 drives: one for each session. */
export interface NativeBackend {
  /** The browser port drives Safari on the same phones. */
  readonly sharesPhoneWithBrowser?: boolean;
  /** Resolves, and never rejects, when start-up is over. */
  started(): Promise<void>;
  status(): Promise<PortStatus>;
  /** The same object each time for one device. Fails with `no_device` and what to do, if there is none. */
  device(session: string | undefined, deadline: Deadline): Promise<NativeDevice>;
  close(): Promise<void>;
}

export interface NativeDevice {
  /** Shared with Safari's tabs where they are on the same screen. */
  readonly queue: Queue;
  readonly runner: Runner;
  /** Missing where ATL has only the runner, as with `--wda-url`. */
  readonly simulator?: SimulatorControl;
}

export type AppState = "running" | "background" | "notRunning";

export const orientations = ["portrait", "landscape", "landscapeRight", "upsideDown"] as const;
export type Orientation = (typeof orientations)[number];

export const hardwareButtons = [
  "home",
  "volumeUp",
  "volumeDown",
  "action",
  "camera",
  "lock",
  "unlock",
] as const;
export type HardwareButton = (typeof hardwareButtons)[number];

export interface LaunchOptions {
  arguments?: string[];
  environment?: Record<string, string>;
}

/** By XCTest type (`PickerWheel`), by accessibility identifier or label, or by an NSPredicate of ATL's own. */
export type ElementQuery = { type: string } | { name: string } | { predicate: string };

/** What XCTest can do. Coordinates are screen points. Input is sent once, and never after the deadline. */
export interface Runner {
  /** The XML tree of the app in front. A `cheap` read leaves out the attributes that cost a query each. */
  source(detail: "full" | "cheap", deadline: Deadline): Promise<string>;
  /** PNG bytes, in pixels. */
  screenshot(deadline: Deadline): Promise<Buffer>;
  windowSize(deadline: Deadline): Promise<Size>;

  tap(point: Point, options: { count?: 1 | 2; holdMs?: number }, deadline: Deadline): Promise<void>;
  gesture(gesture: Gesture, deadline: Deadline): Promise<void>;
  /** Moves a finger and rests it before lifting, so that a list does not coast. */
  pan(from: Point, to: Point, deadline: Deadline): Promise<void>;
  /** Types into whatever has keyboard focus. */
  typeText(text: string, deadline: Deadline): Promise<void>;
  pressKey(stroke: KeyStroke, deadline: Deadline): Promise<void>;

  /** Handles, in document order. They last as long as the runner's session. */
  findElements(query: ElementQuery, deadline: Deadline, within?: string): Promise<string[]>;
  focusedElement(deadline: Deadline): Promise<{ handle: string; box: Box } | undefined>;
  elementBox(element: string, deadline: Deadline): Promise<Box>;
  elementLabel(element: string, deadline: Deadline): Promise<string>;
  clickElement(element: string, deadline: Deadline): Promise<void>;
  clearElement(element: string, deadline: Deadline): Promise<void>;
  /** Turns a picker wheel to a text, or a slider to a number from 0 to 1. */
  setElementValue(element: string, value: string, deadline: Deadline): Promise<void>;

  /** An app's, the system's or Safari's alert. */
  alert(deadline: Deadline): Promise<Dialog | undefined>;
  /** Fails with `not_found` if no alert is open, or it has no such button. */
  answerAlert(answer: DialogAnswer, deadline: Deadline): Promise<void>;

  /** The bundle id of the app in front. */
  activeApp(deadline: Deadline): Promise<string>;
  appState(bundleId: string, deadline: Deadline): Promise<AppState>;
  /** A running app is only brought to the front. Fails with `not_found` if it is not installed. */
  launchApp(bundleId: string, options: LaunchOptions, deadline: Deadline): Promise<void>;
  /** False if it was not running. */
  terminateApp(bundleId: string, deadline: Deadline): Promise<boolean>;
  openUrl(url: string, deadline: Deadline): Promise<void>;

  pressButton(button: HardwareButton, deadline: Deadline): Promise<void>;
  orientation(deadline: Deadline): Promise<Orientation>;
  /** Fails with `device_error` unless the app in front has turned that way. */
  setOrientation(orientation: Orientation, deadline: Deadline): Promise<void>;
  clipboard(deadline: Deadline): Promise<string>;
  setClipboard(text: string, deadline: Deadline): Promise<void>;
}
