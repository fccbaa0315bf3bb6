import type { EventEmitter } from "node:events";
import type { Deadline } from "../core/deadline.ts";
import type { PortStatus } from "../core/port.ts";
import type { AtlError } from "../core/errors.ts";
import type { Queue } from "../core/queue.ts";
import type { KeyStroke } from "../core/screen/keys.ts";
import type { Dialog, Point } from "../core/screen/model.ts";
import type { DialogAnswer, Gesture } from "../core/screen/screen.ts";
import type { LaidRuler } from "./page/protocol.ts";

export { DocumentGone } from "./inspector/target.ts";

/** A browser that ATL can drive: WebKitGTK, or Safari in a simulator. */
export interface BrowserDevice {
  /** Resolves, and never rejects, when start-up is over. */
  started(): Promise<void>;
  status(): PortStatus;
  /** A set of tabs with cookies and storage of its own. The first is named `default`. */
  openProfile(name: string, deadline: Deadline): Promise<DeviceProfile>;
  /** Frees what outlasts a session's profile, such as its simulator. It never rejects. */
  endSession?(name: string): Promise<void>;
  close(): Promise<void>;
}

export interface ProfileEvents {
  /** A page that ATL did not open: a popup, a tab that an app opened, an app's web view. */
  page: [DevicePage];
  /** The device put this page in front on its own, as after a link from an app. */
  focused: [DevicePage];
  /** The browser went away with all its pages. The next `openProfile` starts it again. */
  lost: [reason: string];
}

export interface DeviceProfile extends EventEmitter<ProfileEvents> {
  pages(): DevicePage[];
  /** Where pages, URLs and titles are announced late, catches up. */
  refresh?(deadline: Deadline): Promise<void>;
  /** Opens a blank page. */
  openPage(options: { focus: boolean }, deadline: Deadline): Promise<DevicePage>;
  close(): Promise<void>;
}

export interface PageEvents {
  dialog: [Dialog];
  dialogClosed: [];
  /** What began as a navigation may turn out to be this; `download` follows when it is over. */
  downloading: [url: string];
  download: [{ url: string; path: string; error?: string }];
  /** The device stopped a page or frame from loading this URL, as its domain is not allowed. */
  refused: [url: string];
  /** The top frame could not load this. The inspector may not say so, if the load was in a new process. */
  failed: [url: string, cause: string];
  /** The page asked for too many windows. */
  popupBlocked: [];
  /** `url` or `title` changed. */
  changed: [];
  /** Its process ended. The channel is dead until `revive` and a new `attach`. */
  crashed: [];
  /** With a cause, it went with its app, and so no input can be what closed it. */
  closed: [cause?: AtlError];
}

export interface DevicePage extends EventEmitter<PageEvents> {
  /** Pages that share a screen share a queue. */
  readonly queue: Queue;
  readonly opener?: DevicePage;
  /** The app whose web view this is, if it is not the browser's own tab. */
  readonly bundleId?: string;
  /** As the browser lists them, with no need to attach. */
  readonly url: string;
  readonly title: string;
  /** Missing where the device has no way to touch. */
  readonly input?: RealInput;

  attach(deadline: Deadline): Promise<InspectorChannel>;
  /** Where a device holds back a popup's first load, lets it go: the inspector is set up. */
  release?(): void;
  /**
   * Starts a navigation as the address bar or its buttons would; false if the history ends there.
   * Where it is missing, a script in the page navigates.
   */
  navigate?(to: URL | "back" | "forward", deadline: Deadline): Promise<boolean>;
  /** Call before working on the page: a device that suspends background pages brings it forward. */
  wake(probe: PageProbe, deadline: Deadline): Promise<void>;
  focus(probe: PageProbe, deadline: Deadline): Promise<void>;
  /** Gives a crashed or hung page a new process, blank if the device can. */
  revive(probe: PageProbe, deadline: Deadline): Promise<void>;
  close(probe: PageProbe, deadline: Deadline): Promise<void>;
  /** Call while the page leaves a call unanswered: Safari announces neither dialogs nor suspension. */
  stalled?(probe: PageProbe, deadline: Deadline): Promise<void>;
  /** Also emits `dialog` if it finds a new one. */
  dialog(deadline: Deadline): Promise<Dialog | undefined>;
  answerDialog(answer: DialogAnswer, deadline: Deadline): Promise<void>;
}

/** The inspector protocol's JSON for one page, whatever carries it; `Target.*` wrapping included. */
export interface InspectorChannel extends EventEmitter<{ message: [json: string]; close: [] }> {
  send(json: string): void;
  close(): void;
}

/** Lets a device measure the page, or pace its input by the page's own events. */
export interface PageProbe {
  /** Evaluates an expression in the top frame, awaits it, and gives its JSON value. It may fail with `DocumentGone`. */
  evaluate(expression: string, deadline: Deadline): Promise<unknown>;
}

/** Lets a device that touches the page from outside find out where on its screen the page is. */
export interface TouchedPage extends PageProbe {
  /** Adds an invisible element for the accessibility system to measure, in one of `places` that it may see. */
  layRuler(label: string, place: number): Promise<LaidRuler>;
  removeRuler(): Promise<void>;
  /** Waits for the keyboard, scroll and zoom that follow input which has moved the focus since `layRuler`. */
  viewAtRest(): Promise<void>;
}

export type InputRequest =
  | { type: "tap"; point: Point; count: 1 | 2; button: "left" | "right"; holdMs: number }
  | { type: "hover"; point: Point }
  | { type: "key"; stroke: KeyStroke }
  | Gesture;

/** Trusted input, in CSS pixels of the top viewport. */
export interface RealInput {
  /** The kinds that this device can send; the page imitates the others. */
  readonly supports: ReadonlySet<InputRequest["type"]>;
  /**
   * Sends the input, then keeps the pointer and keyboard, which tabs share, until `received` settles:
   * that is the caller's wait for the page to report the input.
   */
  send(
    request: InputRequest,
    received: () => Promise<void>,
    page: TouchedPage,
    deadline: Deadline,
  ): Promise<void>;
}
