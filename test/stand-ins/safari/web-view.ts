import { setTimeout as delay } from "node:timers/promises";
import type { DevicePage, InputRequest } from "../../../browser-server/device.ts";
import type { Modifier } from "../../../core/screen/keys.ts";
import type { Dialog } from "../../../core/screen/model.ts";
import { screenSize } from "../../../linux/messages.ts";
import type { Alert } from "../wda/app.ts";
import type { Phone } from "../wda/phone.ts";
import { holds, rect, type Point, type Rect, type Touch, type View } from "../wda/view.ts";
import { withDeadline } from "./deadline.ts";
import { expectFingers, expectLongPress, survey, viewport, type Setting } from "./in-page.ts";
import { Relay } from "./relay.ts";

/** After this, the accessibility system makes do without a busy page's elements. */
const surveyMs = 2000;
/** The keyboard with its suggestions, at most. */
const keyboardPoints = (screen: Rect) => Math.min(291, screen.height * 0.45) + 45;

const keyNames: Record<string, string> = {
  "\n": "Enter",
  "\t": "Tab",
  "\b": "Backspace",
  Return: "Enter",
  Delete: "Backspace",
  ForwardDelete: "Delete",
  Option: "Alt",
  Command: "Control",
};
/** By XCUIKeyModifierFlags, from its second bit. GTK's shortcuts take Control where iOS's take Command. */
const modifiers: Modifier[] = ["Shift", "Control", "Alt", "Control"];

/** Safari shows a page of its own in place of one that it could not load. */
const errorPage = new URL("data:text/html,");

let lastId = 1;

/** A WKWebView, played by a WebKitGTK page. That cannot change size, so it is scaled to fit its place. */
export class WebView {
  readonly id = ++lastId;
  readonly relay: Relay;
  /** The last that the page said of itself. */
  surveyed: ReturnType<typeof survey> = {
    elements: [],
    view: { x: 0, y: 0, scale: 1 },
    editing: false,
    picking: false,
    scrollY: 0,
  };
  #hidden = true;
  #origin: Point = { x: 0, y: 0 };
  #alert: Alert | undefined;
  #suspension: NodeJS.Timeout | undefined;
  #surveying = false;
  #hasLeftBlank = false;

  constructor(
    readonly page: DevicePage,
    private readonly phone: Phone,
    private readonly app: { bundleId: string; suspendAfterMs: number; area(): Rect },
  ) {
    this.relay = new Relay(page, () => this.#viewport()).on("document", () => void this.#call(() => {}));
    page.on("changed", () => (this.#hasLeftBlank ||= page.url !== "about:blank"));
    page.on("dialog", (dialog) => this.#showDialog(dialog));
    page.on("failed", () => void withDeadline((deadline) => page.navigate!(errorPage, deadline)));
    page.on("dialogClosed", () => this.#withdrawDialog());
  }

  setShown(shown: boolean) {
    if (shown === !this.#hidden) return;
    this.#hidden = !shown;
    clearTimeout(this.#suspension);
    if (this.#alert) this.phone[shown ? "showAlert" : "withdrawAlert"](this.#alert);
    void this.#call(() => {});
    if (shown) this.relay.setSuspended(false);
    else this.#suspension = setTimeout(() => this.relay.setSuspended(true), this.app.suspendAfterMs).unref();
  }

  /** Brings `surveyed`, and the keyboard, up to date. */
  async survey() {
    if (this.#alert || this.#surveying) return;
    this.#surveying = true;
    const answer = this.#call(survey).finally(() => (this.#surveying = false));
    const surveyed = await Promise.race([answer, delay(surveyMs, undefined, { ref: false })]);
    this.surveyed = surveyed ?? { ...this.surveyed, elements: [] };
    if (this.#alert) return;
    if (this.surveyed.editing) this.phone.showKeyboard();
    else this.phone.hideKeyboard();
  }

  /** Its part of the accessibility tree, with the page's corner at `origin`. Touches then count from there. */
  view(origin: Point): View {
    this.#origin = origin;
    const { x, y, scale } = this.surveyed.view;
    const children = this.surveyed.elements.map(({ type, label, box }) => ({
      type,
      label,
      rect: rect(
        origin.x + (box.x - x) * scale,
        origin.y + (box.y - y) * scale,
        box.width * scale,
        box.height * scale,
      ),
    }));
    return { type: "WebView", id: "WebView", rect: this.#frame, children };
  }

  async touch({ fingers, count, holdMs, durationMs }: Touch) {
    if (!holds(this.#frame, fingers[0]!.from)) return;
    // A select's menu is up, and this only closes it.
    if (this.surveyed.picking) return this.relay.evaluate("document.activeElement.blur()");
    const { x, y, scale } = this.surveyed.view;
    const inPage = (point: Point) => ({
      x: x + (point.x - this.#origin.x) / scale,
      y: y + (point.y - this.#origin.y) / scale,
    });
    const moves = fingers.map((finger) => ({ from: inPage(finger.from), to: inPage(finger.to) }));
    const { from, to } = moves[0]!;
    const tap = { type: "tap", point: from, count: count === 2 ? 2 : 1, button: "left", holdMs } as const;
    if (from.x === to.x && from.y === to.y) {
      if (holdMs >= 500) await this.#call(expectLongPress);
      return this.#send(tap);
    }
    if (holdMs >= 500) return this.#send({ type: "drag", from, to, durationMs });
    await this.#call(expectFingers, moves);
    await this.#send(tap);
  }

  async type(text: string) {
    for (const character of text) await this.key(character, 0);
  }

  key(xcuiName: string, flags: number) {
    const name = xcuiName.replace("XCUIKeyboardKey", "").replace(/^(\w+)Arrow$/, "Arrow$1");
    const held = new Set(modifiers.filter((_modifier, bit) => flags & (2 << bit)));
    return this.#send({ type: "key", stroke: { key: keyNames[name] ?? name, modifiers: [...held] } });
  }

  /** In place of WebKitGTK's blank page, which a new tab on iOS does not have in its history. */
  async load(url: string) {
    // The blank page may commit late, and cancel what the empty document before it has begun.
    const leave = `location.href === "about:blank" && (document.leaving ??= (location.replace(${JSON.stringify(url)}), true))`;
    await this.relay.evaluate(leave);
    void (async () => {
      do await delay(250, undefined, { ref: false });
      while (!this.#hasLeftBlank && (await this.relay.evaluate(leave)));
    })();
  }

  async close() {
    this.#withdrawDialog();
    await withDeadline((deadline) => this.page.close(this.relay, deadline));
  }

  get #fit() {
    return Math.min(1, this.app.area().height / screenSize.height);
  }

  get #frame() {
    return { ...this.#origin, width: screenSize.width * this.#fit, height: screenSize.height * this.#fit };
  }

  #viewport() {
    const { screen } = this.phone;
    const keyboardRoom = screen.height - keyboardPoints(screen) - this.app.area().y;
    const setting: Setting = { hidden: this.#hidden, fit: this.#fit, keyboardRoom };
    return `(${String(viewport)})(${JSON.stringify(setting)})`;
  }

  #call<Argument, Result>(work: (own: any, argument: Argument) => Result, argument?: Argument) {
    const own = this.#viewport();
    return this.relay.evaluate(`(${String(work)})(${own}, ${JSON.stringify(argument)})`) as Promise<
      Result | undefined
    >;
  }

  async #send(request: InputRequest) {
    await withDeadline((deadline) =>
      this.page.input!.send(request, async () => {}, this.relay as never, deadline),
    );
  }

  #showDialog({ type, text }: Dialog) {
    const answer = (accept: boolean, reply?: string) =>
      withDeadline((deadline) => this.page.answerDialog({ accept, text: reply }, deadline));
    // Mobile Safari never asks before a page is left.
    if (type === "beforeunload") return void answer(true);
    this.#alert = {
      title: text,
      buttons: type === "alert" ? ["Close"] : ["Cancel", "OK"],
      field: type === "prompt" ? { text: "" } : undefined,
      bundleId: this.app.bundleId,
      within: this.app.area(),
      onAnswer: (button, typed) => answer(button !== "Cancel", typed || undefined),
    };
    if (this.#hidden) return;
    this.phone.showAlert(this.#alert);
    if (this.#alert.field) this.phone.showKeyboard(this.#alert.field);
    else this.phone.hideKeyboard();
    this.surveyed.editing = false;
  }

  #withdrawDialog() {
    if (this.#alert) this.phone.withdrawAlert(this.#alert);
    this.#alert = undefined;
  }
}
