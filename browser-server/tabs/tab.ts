import { EventEmitter } from "node:events";
import type { Deadline } from "../../core/deadline.ts";
import { hasCode, type AtlError } from "../../core/errors.ts";
import type { Dialog } from "../../core/screen/model.ts";
import type { DevicePage, PageProbe } from "../device.ts";
import { extensions } from "../extensions.ts";
import { evaluateOn } from "../inspector/evaluate.ts";
import type { Frame } from "../inspector/frames.ts";
import type { Method, ParamsOf, ProtocolEvents, ResultOf } from "../inspector/protocol.ts";
import { DocumentGone, type Target } from "../inspector/target.ts";
import { Activity } from "./activity.ts";
import { Attachment } from "./attachment.ts";
import { dialogOpen, inspectorDropped, tabClosed } from "./failures.ts";
import { NavigationTracker } from "./navigation-tracker.ts";
import { Navigation } from "./navigation.ts";
import { Navigator, type Destination } from "./navigator.ts";
import { Recovery, type Cause } from "./recovery.ts";
import { Scripts, type EvaluateOptions } from "./scripts.ts";
import type { Session } from "./session.ts";
import { Watchdog } from "./watchdog.ts";

export interface TabEvents {
  /** Post set-up for a new target here: it runs before the target loads anything. */
  target: [Target];
  /** The top frame shows a new document. */
  document: [];
  /** Its load event fired. */
  loaded: [];
  /** The URL changed within the document. */
  moved: [];
  /** Anything that `until` may be waiting for changed: navigation, frames, notes, the URL. */
  change: [];
  closed: [];
}

/** A page that is silent for this long, and has cost a caller its deadline or is being left, is restarted. */
const hungAfterMs = 3000;
/** A new process on a busy machine may take this long to say its first word. */
const startUpMs = 15_000;
/** After this many dialogs from one document, navigating away no longer waits for an answer. */
const dialogStorm = 5;

/**
 * One page, through process swaps and crashes. Whatever takes a `Deadline` fails at once with
 * `dialog_open`, `page_crashed`, `device_lost` or `not_found` (closed), with `page_hung` at the
 * deadline, and with `DocumentGone` when its document or frame goes away first.
 */
export class Tab extends EventEmitter<TabEvents> {
  readonly navigation = new Navigation();
  readonly activity: Activity;
  /** Of the document shown, not of one that is being requested. */
  url: string;
  /** The latest word, from the device's listing or from the page itself, which is sooner. */
  title: string;
  /** The dialog that is known to be open. */
  dialog: Dialog | undefined;
  /** For the device, which asks while it brings the page forward: so it neither wakes nor recovers the page. */
  readonly probe: PageProbe = {
    evaluate: async (expression, deadline) =>
      deadline.race(evaluateOn(await this.#attachment.opened(deadline), { expression })),
  };
  readonly #attachment: Attachment;
  readonly #tracker: NavigationTracker;
  readonly #navigator: Navigator;
  readonly #scripts: Scripts;
  readonly #watchdog = new Watchdog(this);
  readonly #recovery = new Recovery(this);
  readonly #calls = new WeakMap<Deadline, Promise<void>>();
  #ended: AtlError | undefined;
  #listedTitle: string;
  #seemedHung = false;
  #dialogsShown = 0;

  constructor(
    readonly id: string,
    readonly page: DevicePage,
    readonly session: Session,
    /** A helper tab, which no caller sees. */
    readonly hidden: boolean,
  ) {
    super();
    this.setMaxListeners(0);
    this.url = page.url;
    this.title = this.#listedTitle = page.title;
    this.activity = new Activity(this);
    this.#attachment = new Attachment(page, session.hub.settings.allowedDomains)
      .on("created", (target) => this.emit("target", target))
      .on("change", () => this.#framesChanged())
      .on("dropped", () => this.#detach(inspectorDropped()));
    this.#scripts = new Scripts(this.#attachment);
    this.#tracker = new NavigationTracker(this, this.#attachment);
    this.#navigator = new Navigator(this, this.#tracker);
    this.on("document", () => this.#documentChanged());
    page.on("changed", () => this.#pageChanged());
    page.on("dialog", (dialog) => this.#dialogOpened(dialog));
    page.on("dialogClosed", () => this.#dialogClosed());
    page.on("crashed", () => this.#lose("crashed"));
    page.on("closed", (cause) => this.end(cause ?? tabClosed(id)));
  }

  get closed(): boolean {
    return this.#ended !== undefined;
  }

  /** The current target, once attached. */
  get target(): Target | undefined {
    return this.#attachment.target;
  }

  async send<M extends Method>(method: M, params: ParamsOf<M>, deadline: Deadline): Promise<ResultOf<M>> {
    const target = await this.#ready(deadline);
    return this.guard(target.send(method, params), deadline);
  }

  /** Events of every target, provisional ones too. Gives the function that unsubscribes. */
  onProtocol<E extends keyof ProtocolEvents>(
    event: E,
    listener: (params: ProtocolEvents[E], target: Target) => void,
  ): () => void {
    return this.#attachment.onProtocol(event, listener);
  }

  /** The top frame first, and parents before their children. */
  frames(): Frame[] {
    return this.target ? this.#attachment.framesOf(this.target).list() : [];
  }

  /** Awaits the expression and gives its JSON value; a throw is `script_error`. */
  async evaluate(expression: string, deadline: Deadline, options: EvaluateOptions = {}): Promise<unknown> {
    const target = await this.#ready(deadline);
    return this.guard(this.#scripts.run(target, expression, options), deadline);
  }

  /** Bounds any wait on this page, failing as `send` does. */
  async guard<T>(work: Promise<T>, deadline: Deadline): Promise<T> {
    const guarded = this.#watchdog.guard(work, deadline);
    const obstacle = this.#ended ?? this.#recovery.error ?? (this.dialog && dialogOpen(this.dialog));
    if (obstacle) this.#watchdog.interrupt(obstacle);
    try {
      return await guarded;
    } catch (error) {
      if (hasCode(error, "page_hung")) this.#seemedHung = true;
      if (hasCode(error, "page_crashed")) this.#recovery.heardBy(deadline);
      if (error === this.#ended) this.#endHeard();
      throw error;
    }
  }

  /** Waits until the condition holds, asking at each `change`. False if `maxMs` passes first. */
  async until(condition: () => boolean, deadline: Deadline, maxMs?: number): Promise<boolean> {
    if (condition()) return true;
    let check = (): void => {};
    let timer: NodeJS.Timeout | undefined;
    const outcome = new Promise<boolean>((resolve) => {
      check = () => {
        if (condition()) resolve(true);
      };
      if (maxMs !== undefined) timer = setTimeout(resolve, maxMs, false);
    });
    this.on("change", check);
    try {
      return await this.guard(outcome, deadline);
    } finally {
      this.off("change", check);
      clearTimeout(timer);
    }
  }

  /** Navigates and waits for the page; fails with `navigation_failed`. A URL must come from `openableUrl`. */
  async navigate(to: Destination, deadline: Deadline): Promise<void> {
    const isLeaving = to instanceof URL;
    if (isLeaving && this.dialog && this.#dialogsShown >= dialogStorm) this.#lose("kept opening dialogs");
    await this.#ready(deadline, isLeaving);
    if (isLeaving && !(await this.#responds(deadline))) await this.#ready(deadline, true);
    let replace = this.hidden || this.url === "about:blank";
    if (isLeaving && !this.page.navigate)
      for (const extension of extensions) if (await extension.approach?.(this, to, deadline)) replace = true;
    await this.#navigator.go(to, replace, deadline);
  }

  /** Waits for a navigation under way, if any: for its document, then briefly for its load event. */
  settled(deadline: Deadline): Promise<void> {
    return this.#navigator.settled(deadline);
  }

  /** Waits for the navigation that the last action led to, finished or not, or else for the next one. */
  async arrived(deadline: Deadline): Promise<void> {
    await this.#ready(deadline);
    await this.#navigator.arrived(deadline);
  }

  /** Does what must come before a call's first message, such as bringing the page forward. */
  async prepare(deadline: Deadline): Promise<void> {
    await this.#ready(deadline);
  }

  /** Attaches ahead of any command, so that a page's first requests are seen. */
  async attach(deadline: Deadline): Promise<void> {
    await this.guard(this.probe.evaluate("0", deadline), deadline);
  }

  /** Keeps a sentence for the next `changes`. */
  note(sentence: string): void {
    this.activity.note(sentence);
  }

  get hasNotes(): boolean {
    return this.activity.hasNotes;
  }

  takeNotes(): string[] {
    return this.activity.takeNotes();
  }

  async close(deadline: Deadline): Promise<void> {
    if (!this.closed) await this.page.close(this.probe, deadline);
    this.end(tabClosed(this.id));
  }

  /** Gives the page a new process. */
  async revive(deadline: Deadline): Promise<void> {
    await this.session.tellingLoss(this.page.revive(this.probe, deadline));
    this.#detach(new DocumentGone());
  }

  /** The page has gone for good. */
  end(reason: AtlError): void {
    if (this.#ended) return;
    this.#ended = reason;
    this.dialog = undefined;
    this.#detach(reason);
    this.emit("closed");
  }

  async #ready(deadline: Deadline, isLeaving = false): Promise<Target> {
    deadline.check();
    if (this.#ended) throw this.#endHeard();
    if (!this.#calls.has(deadline)) this.#calls.set(deadline, this.#beginCall(deadline));
    await this.#calls.get(deadline);
    if (this.closed) throw this.#endHeard();
    if (this.#recovery.error) await this.#recovery.run(deadline, isLeaving);
    if (this.dialog) throw dialogOpen(this.dialog);
    const target = this.target ?? (await this.guard(this.#attachment.opened(deadline), deadline));
    deadline.check();
    return target;
  }

  /** Why the page has gone, for a caller who is about to be told. */
  #endHeard(): AtlError | undefined {
    if (this.#ended) this.session.lossHeard(this.#ended);
    return this.#ended;
  }

  async #beginCall(deadline: Deadline): Promise<void> {
    this.#navigator.callBegan(deadline);
    await this.page
      .wake(this.probe, deadline)
      .catch((error: unknown) => Promise.reject(this.#endHeard() ?? error));
    // On Safari a person, or the native port, may have answered it unseen.
    if (this.dialog && !(await this.page.dialog(deadline))) this.#dialogClosed();
    if (this.#seemedHung && !this.dialog && !this.#recovery.error) await this.#responds(deadline);
  }

  /** If it does not, its process is given up. */
  async #responds(deadline: Deadline): Promise<boolean> {
    const answered = this.#watchdog.probe().then(() => true);
    const limitMs = this.target?.hasAnswered ? hungAfterMs : startUpMs;
    const patienceMs = Math.max(0, limitMs - this.#watchdog.silentMs);
    const responds = await this.guard(deadline.atMost(patienceMs, answered), deadline);
    this.#seemedHung = false;
    if (!responds) this.#lose("stopped responding");
    return responds === true;
  }

  #lose(cause: Cause): void {
    this.dialog = undefined;
    this.#dialogsShown = 0;
    this.#detach(this.#recovery.record(cause));
  }

  #detach(reason: AtlError): void {
    this.#watchdog.interrupt(reason);
    this.#watchdog.forgetSilence();
    this.#attachment.close(reason);
    this.#tracker.reset();
  }

  #documentChanged(): void {
    this.#dialogsShown = 0;
    this.#scripts.documentChanged();
  }

  #framesChanged(): void {
    this.#scripts.framesChanged();
    this.emit("change");
  }

  #pageChanged(): void {
    if (this.page.title !== this.#listedTitle) this.title = this.#listedTitle = this.page.title;
    if (!this.target && !this.#recovery.error) this.url = this.page.url;
    this.emit("change");
  }

  #dialogOpened(dialog: Dialog): void {
    if (!this.dialog) this.#dialogsShown++;
    this.dialog = { ...dialog, text: this.session.hub.passwords.hideIn(dialog.text) };
    this.#watchdog.interrupt(dialogOpen(this.dialog));
  }

  #dialogClosed(): void {
    this.dialog = undefined;
    this.#watchdog.forgetSilence();
    this.emit("change");
  }
}
