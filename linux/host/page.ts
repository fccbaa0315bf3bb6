import GLib from "gi://GLib";
import WebKit from "gi://WebKit2?version=4.1";
import system from "system";
import type { DialogType } from "../messages.ts";
import { options, tell } from "./pipe.ts";
import { newView } from "./view.ts";
import { PageWindow } from "./window.ts";

const dialogTypes = ["alert", "confirm", "prompt", "beforeunload"] as const satisfies DialogType[];

/** Popups that follow each other this closely come from one script. */
const burstGapMs = 50;
const longestBurst = 5;

/** These end a load that may go on in another process, or as a download. */
const handOvers = [WebKit.NetworkError.CANCELLED, WebKit.PolicyError.FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE];

export const pages = new Map<number, Page>();
let lastPageId = 0;

const decisions = new Map<number, WebKit.PolicyDecision>();
let lastTicket = 0;

export function decide(ticket: number, allow: boolean): void {
  decisions.get(ticket)?.[allow ? "use" : "ignore"]();
  decisions.delete(ticket);
}

let collecting = false;

/** A closed page's processes end only once its wrappers are collected, and gjs sees no need to hurry. */
function collectSoon(): void {
  if (collecting) return;
  collecting = true;
  GLib.timeout_add(GLib.PRIORITY_DEFAULT_IDLE, 100, () => {
    collecting = false;
    system.gc();
    return GLib.SOURCE_REMOVE;
  });
}

/** One tab: a web view in a window of its own. */
export class Page {
  readonly id = ++lastPageId;
  readonly view: WebKit.WebView;
  readonly window: PageWindow;
  readonly #opener: number | undefined;
  #dialog: WebKit.ScriptDialog | undefined;
  /** A popup's first load waits for ATL, which would otherwise attach too late to see it. */
  #holdNextLoad: boolean;
  #burst = 0;
  #lastPopupAt = 0;

  constructor(
    readonly profile: number,
    origin: WebKit.WebContext | Page,
  ) {
    const page = this.id;
    const view = (this.view = newView(origin instanceof Page ? origin.view : origin));
    const opener = (this.#opener = origin instanceof Page ? origin.id : undefined);
    this.#holdNextLoad = opener !== undefined;
    pages.set(page, this);
    tell({ event: "opened", page, profile, opener });
    if (opener === undefined) view.load_uri("about:blank");
    this.window = new PageWindow(view);

    const changed = (): void =>
      tell({ event: "changed", page, url: view.uri ?? "", title: view.title ?? "" });
    view.connect("notify::uri", changed);
    view.connect("notify::title", changed);
    view.connect("decide-policy", (_view, decision, type) => this.#decidePolicy(decision, type));
    view.connect("load-failed", (_view, _stage, url, { code, message }) => {
      if (!handOvers.includes(code)) tell({ event: "failed", page, url, cause: message });
      // The old document stays in place of WebKit's error page.
      return true;
    });
    view.connect("script-dialog", (_view, dialog) => {
      this.#dialog = dialog;
      tell({
        event: "dialog",
        page,
        type: dialogTypes[dialog.get_dialog_type()],
        text: dialog.get_message(),
      });
      return true;
    });
    view.connect("create", () => this.#openPopup());
    // Each click may open its own windows, however soon it follows the last.
    view.connect("button-press-event", () => ((this.#burst = 0), false));
    view.connect("close", () => this.close());
    view.connect("web-process-terminated", () => {
      this.answerDialog(false);
      tell({ event: "crashed", page });
    });
  }

  answerDialog(accept: boolean, text?: string): void {
    const dialog = this.#dialog;
    if (!dialog) return;
    this.#dialog = undefined;
    const type = dialogTypes[dialog.get_dialog_type()];
    if (type === "confirm" || type === "beforeunload") dialog.confirm_set_confirmed(accept);
    if (type === "prompt" && accept) dialog.prompt_set_text(text ?? dialog.prompt_get_default_text());
    tell({ event: "dialogClosed", page: this.id });
    dialog.close();
  }

  /** By item, because `go_back` skips entries that a script added. */
  travel(steps: number): boolean {
    const item = this.view.get_back_forward_list().get_nth_item(steps);
    if (item) this.view.go_to_back_forward_list_item(item);
    return item !== null;
  }

  /** Gives the page to report a download on. A popup that was opened only for it closes, as in any browser. */
  takeDownload(): number {
    if (
      this.#opener === undefined ||
      !pages.has(this.#opener) ||
      this.view.get_back_forward_list().get_nth_item(0)
    )
      return this.id;
    GLib.idle_add(GLib.PRIORITY_DEFAULT_IDLE, () => (this.close(), GLib.SOURCE_REMOVE));
    return this.#opener;
  }

  revive(): void {
    this.view.terminate_web_process();
    this.view.load_uri("about:blank");
  }

  close(): void {
    if (!pages.delete(this.id)) return;
    this.answerDialog(false);
    tell({ event: "closed", page: this.id });
    this.window.destroy();
    collectSoon();
  }

  /** WebKitGTK lets one click open any number of windows. */
  #openPopup(): WebKit.WebView | null {
    this.#burst = Date.now() - this.#lastPopupAt < burstGapMs ? this.#burst + 1 : 1;
    const siblings = [...pages.values()].filter(({ profile }) => profile === this.profile);
    const isAllowed = this.#burst <= longestBurst && siblings.length < options.maxPages;
    const view = isAllowed ? new Page(this.profile, this).view : null;
    if (!isAllowed) tell({ event: "popupBlocked", page: this.id });
    this.#lastPopupAt = Date.now();
    return view;
  }

  #decidePolicy(decision: WebKit.PolicyDecision, type: number): boolean {
    if (type === WebKit.PolicyDecisionType.RESPONSE) {
      if (decision.is_mime_type_supported() || !decision.is_main_frame_main_resource()) return false;
      if (decision.get_response().get_status_code() !== 200) return false;
      decision.download();
      return true;
    }
    if (type !== WebKit.PolicyDecisionType.NAVIGATION_ACTION) return false;
    if (!options.vetNavigations && !this.#holdNextLoad) return false;
    this.#holdNextLoad = false;
    decisions.set(++lastTicket, decision);
    const url = decision.get_navigation_action().get_request().get_uri();
    tell({ event: "navigating", page: this.id, url, ticket: lastTicket });
    return true;
  }
}
