import { EventEmitter } from "node:events";
import type { DevicePage, InspectorChannel, PageEvents, PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { Queue } from "../../core/queue.ts";
import type { Dialog } from "../../core/screen/model.ts";
import type { DialogAnswer } from "../../core/screen/screen.ts";
import { safariBundleId } from "../../native-server/device.ts";
import type { WdaClient } from "../wda/client.ts";
import { closeTab } from "./close-tab.ts";
import { activateApp, glanceMs, sightAfterSwitch, sightOf, switchToTab } from "./foreground.ts";
import { RunnerInput } from "./input.ts";
import type { ListedPage } from "./link/link.ts";
import type { SafariProfile } from "./profile.ts";
import { SafariControls } from "./safari-controls.ts";

/** A Safari tab, or an inspectable web view in an app. */
export class SafariPage extends EventEmitter<PageEvents> implements DevicePage {
  readonly queue: Queue;
  readonly bundleId?: string;
  readonly input?: RunnerInput;
  #dialog: Dialog | undefined;
  /** The last one given, for dialogs, which come without. */
  #probe: PageProbe | undefined;

  constructor(
    private readonly profile: SafariProfile,
    public listed: ListedPage,
    readonly opener?: SafariPage,
  ) {
    super();
    this.queue = profile.queue;
    if (listed.bundleId !== safariBundleId) this.bundleId = listed.bundleId;
    if (profile.phone) this.input = new RunnerInput(profile.phone.wda, this);
  }

  get url(): string {
    return this.listed.url;
  }

  get title(): string {
    return this.listed.title;
  }

  attach(deadline: Deadline): Promise<InspectorChannel> {
    return this.profile.link.attach(this.listed.id, deadline);
  }

  async wake(probe: PageProbe, deadline: Deadline): Promise<void> {
    // With no runner there is no way forward, and a background tab often still answers.
    if (this.profile.phone) await this.focus(probe, deadline);
    this.profile.creditPopupsTo(this);
  }

  async focus(probe: PageProbe, deadline: Deadline): Promise<void> {
    this.#probe = probe;
    const sight = this.listed.appActive ? await sightOf(probe, glanceMs, deadline) : "hidden";
    if (sight === "visible") this.#cameForward();
    else if (sight === "hidden" || !this.#inFront) await this.reclaimScreen(probe, deadline);
  }

  /** Brings the page's app, and then its tab, to the front. */
  async reclaimScreen(probe: PageProbe, deadline: Deadline): Promise<void> {
    const phone = this.profile.requirePhone("Bringing a tab to the front");
    const { selected } = this.profile;
    const wasActive = this.listed.appActive;
    await activateApp(phone, this.listed.bundleId, deadline);
    if (this.bundleId) {
      if ((await sightAfterSwitch(probe, deadline)) !== "hidden") return;
      const message = `This web view of ${this.bundleId} is not on the screen.`;
      throw new AtlError("not_actionable", message, "Go to its screen in the app, on the native port.");
    }
    if (selected === this || (!selected && !wasActive) || this.profile.tabs().length === 1) {
      const sight = await sightAfterSwitch(probe, deadline);
      if (sight === "visible" || (sight === "silent" && selected === this)) return this.#cameForward();
    }
    this.profile.selected = undefined;
    await switchToTab(phone, this.listed, this.profile.tabs(), probe, deadline);
    this.#cameForward();
  }

  async revive(probe: PageProbe, deadline: Deadline): Promise<void> {
    if (this.bundleId) {
      const message = `Only ${this.bundleId} can reload its web view.`;
      throw new AtlError("unsupported", message, "Restart the app: `openApp` with `relaunch`.");
    }
    const { wda } = this.profile.requirePhone("Reloading a page that does not answer");
    await this.focus(probe, deadline);
    await new SafariControls(wda).reload(deadline);
  }

  async close(probe: PageProbe, deadline: Deadline): Promise<void> {
    if (this.bundleId) {
      const message = `Only ${this.bundleId} can close its web view.`;
      throw new AtlError("unsupported", message, "Leave that screen on the native port, or use `closeApp`.");
    }
    await closeTab(this, this.profile, probe, deadline);
  }

  async dialog(deadline: Deadline): Promise<Dialog | undefined> {
    const { phone } = this.profile;
    // The runner sees only the dialog of the tab in front.
    if (!phone?.runnerReady || !this.#inFront) return this.#dialog;
    return this.lookForDialog(phone.wda, deadline);
  }

  async lookForDialog(wda: WdaClient, deadline: Deadline): Promise<Dialog | undefined> {
    const alert = await wda.alert(deadline);
    if (this.#dialog && this.#dialog.text !== alert?.text) this.#forgetDialog();
    if (alert && !this.#dialog) {
      const dialog = { ...alert, type: await this.#typeOf(alert, wda, deadline) };
      if (!this.#dialog) this.emit("dialog", (this.#dialog = dialog));
    }
    return this.#dialog;
  }

  async answerDialog(answer: DialogAnswer, deadline: Deadline): Promise<void> {
    const { wda } = this.profile.requirePhone("Answering a dialog");
    const probe = this.#probe;
    if (probe && !this.#inFront) await this.queue.run(deadline, () => this.focus(probe, deadline));
    await wda.answerAlert(answer, deadline);
    this.#forgetDialog();
  }

  get #inFront(): boolean {
    return this.listed.appActive && (this.bundleId !== undefined || this.profile.selected === this);
  }

  #cameForward(): void {
    if (!this.bundleId) this.profile.selected = this;
  }

  /** A page's own dialog stops its scripts, and only a prompt has a field with keyboard focus. */
  async #typeOf(alert: Dialog, wda: WdaClient, deadline: Deadline): Promise<Dialog["type"]> {
    if (this.#probe && (await sightOf(this.#probe, glanceMs, deadline)) !== "silent") return "system";
    return alert.type === "confirm" && (await wda.focusedElement(deadline)) ? "prompt" : alert.type;
  }

  #forgetDialog(): void {
    if (!this.#dialog) return;
    this.#dialog = undefined;
    this.emit("dialogClosed");
  }
}
