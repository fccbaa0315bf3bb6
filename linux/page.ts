import { EventEmitter } from "node:events";
import type {
  DevicePage,
  InspectorChannel,
  PageEvents,
  PageProbe,
  RealInput,
} from "../browser-server/device.ts";
import type { Deadline } from "../core/deadline.ts";
import { AtlError } from "../core/errors.ts";
import { Queue } from "../core/queue.ts";
import { buttonNamed } from "../core/screen/dialog-button.ts";
import type { Dialog } from "../core/screen/model.ts";
import type { DialogAnswer } from "../core/screen/screen.ts";
import { isAllowedDomain } from "../core/urls.ts";
import type { Browser } from "./browser.ts";
import { PageInput } from "./input/page-input.ts";
import type { DialogType, PageEvent } from "./messages.ts";
import type { WebKitProfile } from "./profile.ts";

/** The accepting button is the last, as in Safari. */
const buttonsOf: Record<DialogType, string[]> = {
  alert: ["OK"],
  confirm: ["Cancel", "OK"],
  prompt: ["Cancel", "OK"],
  beforeunload: ["Stay", "Leave"],
};

/** How long a popup's first load waits for the inspector. */
const longestHoldMs = 2000;

export class WebKitPage extends EventEmitter<PageEvents> implements DevicePage {
  readonly queue = new Queue();
  readonly input: RealInput;
  url = "about:blank";
  title = "";
  release = (): void => {};
  readonly #released: Promise<void>;
  #dialog: Dialog | undefined;
  #hasFocus = false;

  constructor(
    readonly id: number,
    private readonly profile: WebKitProfile,
    readonly opener?: DevicePage,
  ) {
    super();
    this.input = new PageInput(id, profile.browser);
    this.#released = new Promise((resolve) => {
      this.release = resolve;
      setTimeout(resolve, opener ? longestHoldMs : 0).unref();
    });
  }

  private get browser(): Browser {
    return this.profile.browser;
  }

  async attach(deadline: Deadline): Promise<InspectorChannel> {
    const socket = await this.browser.socket();
    return this.browser.during(socket.attach(this.id, deadline.signal), deadline);
  }

  /** Pages are never suspended, but one that has never been in front does not know that it has the focus. */
  async wake(_probe: PageProbe, deadline: Deadline): Promise<void> {
    this.profile.check();
    if (this.#hasFocus) return;
    await this.browser.inputQueue.run(deadline, () => this.browser.present(this.id, deadline));
    this.#hasFocus = true;
  }

  focus(probe: PageProbe, deadline: Deadline): Promise<void> {
    return this.wake(probe, deadline);
  }

  async navigate(to: URL | "back" | "forward", deadline: Deadline): Promise<boolean> {
    const page = this.id;
    if (!(to instanceof URL))
      return this.browser.request("travel", { page, steps: to === "back" ? -1 : 1 }, deadline);
    await this.browser.request("load", { page, url: to.href }, deadline);
    return true;
  }

  revive(_probe: PageProbe, deadline: Deadline): Promise<void> {
    return this.browser.request("revive", { page: this.id }, deadline);
  }

  close(_probe: PageProbe, deadline: Deadline): Promise<void> {
    return this.browser.request("closePage", { page: this.id }, deadline);
  }

  async dialog(): Promise<Dialog | undefined> {
    return this.#dialog;
  }

  async answerDialog({ accept, button, text }: DialogAnswer, deadline: Deadline): Promise<void> {
    const buttons = this.#dialog?.buttons;
    if (!buttons) throw new AtlError("not_found", "No dialog is open.", "Look at the page with `observe`.");
    if (button !== undefined) accept = buttonNamed(button, buttons) === buttons.at(-1);
    deadline.acting();
    await this.browser.request("answerDialog", { page: this.id, accept, text }, deadline);
  }

  receive(event: Exclude<PageEvent, { event: "opened" }>): void {
    switch (event.event) {
      case "changed":
        this.url = event.url || "about:blank";
        this.title = event.title;
        return void this.emit("changed");
      case "navigating":
        return void this.#released.then(() => this.#vet(event.url, event.ticket));
      case "dialog":
        this.#dialog = { type: event.type, text: event.text, buttons: buttonsOf[event.type] };
        return void this.emit("dialog", this.#dialog);
      case "dialogClosed":
        this.#dialog = undefined;
        return void this.emit("dialogClosed");
      case "failed":
        return void this.emit("failed", event.url, event.cause);
      case "downloading":
        return void this.emit("downloading", event.url);
      case "download":
        return void this.emit("download", { url: event.url, path: event.path, error: event.error });
      default:
        this.emit(event.event);
    }
  }

  #vet(url: string, ticket: number): void {
    const { allowedDomains } = this.browser.settings;
    const allowed = url === "" || (URL.canParse(url) && isAllowedDomain(new URL(url), allowedDomains));
    if (!allowed) this.emit("refused", url);
    this.browser.decide(ticket, allowed);
  }
}
