import { EventEmitter } from "node:events";
import type { Deadline } from "../../core/deadline.ts";
import type { Dialog } from "../../core/screen/model.ts";
import type { DevicePage } from "../device.ts";
import type { Frame } from "../inspector/frames.ts";
import type { Method, ParamsOf, ProtocolEvents, ResultOf } from "../inspector/protocol.ts";
import type { Target } from "../inspector/target.ts";
import type { Navigation } from "./navigation.ts";
import type { Session } from "./session.ts";

export interface TabEvents {
  /** Post set-up for a new target here: it runs before the target loads anything. */
  target: [Target];
  /** The top frame shows a new document. */
  document: [];
  /** Its load event fired. */
  loaded: [];
  /** Anything that `until` may be waiting for changed: navigation, frames, notes, the URL. */
  change: [];
  closed: [];
}

export interface EvaluateOptions {
  /** The top frame when left out. */
  frame?: Frame;
  userGesture?: boolean;
}

/**
 * One page, through process swaps and crashes. Whatever takes a `Deadline` fails at once with
 * `dialog_open`, `page_crashed`, `device_lost` or `not_found` (closed), with `page_hung` at the
 * deadline, and with `DocumentGone` when its document or frame goes away first.
 */
export declare class Tab extends EventEmitter<TabEvents> {
  readonly id: string;
  readonly page: DevicePage;
  readonly session: Session;
  /** A helper tab, which no caller sees. */
  readonly hidden: boolean;
  readonly navigation: Navigation;
  readonly url: string;
  readonly title: string;
  readonly closed: boolean;
  /** The dialog that is known to be open. */
  readonly dialog: Dialog | undefined;
  /** The current target, once attached. */
  readonly target: Target | undefined;

  send<M extends Method>(method: M, params: ParamsOf<M>, deadline: Deadline): Promise<ResultOf<M>>;
  /** Events of every target, provisional ones too. Gives the function that unsubscribes. */
  onProtocol<E extends keyof ProtocolEvents>(
    event: E,
    listener: (params: ProtocolEvents[E], target: Target) => void,
  ): () => void;
  /** The top frame first, and parents before their children. */
  frames(): Frame[];
  /** Awaits the expression and gives its JSON value; a throw is `script_error`. A primitive costs one round trip, all else two. */
  evaluate(expression: string, deadline: Deadline, options?: EvaluateOptions): Promise<unknown>;
  /** Bounds any wait on this page, failing as `send` does. */
  guard<T>(work: Promise<T>, deadline: Deadline): Promise<T>;
  /** Waits until the condition holds, asking at each `change`. False if `maxMs` passes first. */
  until(condition: () => boolean, deadline: Deadline, maxMs?: number): Promise<boolean>;
  /** Navigates and waits for the page; fails with `navigation_failed`. The URL must come from `openableUrl`. */
  navigate(to: URL | "back" | "forward" | "reload", deadline: Deadline): Promise<unknown>;
  /** Waits for a navigation under way, if any: for its document, then briefly for its load event. */
  settled(deadline: Deadline): Promise<void>;
  /** Keeps a sentence for the next `changes`. */
  note(sentence: string): void;
  takeNotes(): string[];
  close(deadline: Deadline): Promise<void>;
}
