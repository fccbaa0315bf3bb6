import { EventEmitter } from "node:events";
import type { DevicePage, InspectorChannel, PageEvents, PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { Queue } from "../../core/queue.ts";
import type { Dialog } from "../../core/screen/model.ts";
import type { DialogAnswer } from "../../core/screen/screen.ts";
import { safariBundleId } from "../../native-server/device.ts";
import { closeSilentTab, closeTab, stopReloading } from "./close-tab.ts";
import { Dialogs } from "./dialogs.ts";
import { RunnerInput } from "./input.ts";
import { pageGone, type ListedPage } from "./link/link.ts";
import type { SafariProfile } from "./profile.ts";
import { glanceMs, resumeMs, sightAfterSwitch, sightOf } from "./sight.ts";
import { switchToTab } from "./switch-tab.ts";

/** A Safari tab, or an inspectable web view in an app. */
export class SafariPage extends EventEmitter<PageEvents> implements DevicePage {
  readonly queue: Queue;
  readonly bundleId?: string;
  readonly input?: RunnerInput;
  readonly dialogs = new Dialogs(this);
  /** The last one given, for the calls that come without. */
  probe: PageProbe | undefined;
  /** It fell silent while in front, so its silence is not that of a suspended page. */
  #busy = false;
  #comingForward: Promise<void> | undefined;

  constructor(
    readonly profile: SafariProfile,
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

  /** As far as ATL knows: a person, or the native port, may have switched tabs since. */
  get inFront(): boolean {
    return this.listed.appActive && (this.bundleId !== undefined || this.profile.selected === this);
  }

  attach(deadline: Deadline): Promise<InspectorChannel> {
    return this.profile.link.attach(this.listed.id, deadline);
  }

  async wake(probe: PageProbe, deadline: Deadline): Promise<void> {
    this.probe = probe;
    // With no runner there is no way forward, and a background tab often still answers.
    if (this.profile.phone) await this.focus(probe, deadline);
    if (this.queue.isHeldBy(deadline)) this.profile.lastCall = { page: this, deadline };
  }

  async focus(probe: PageProbe, deadline: Deadline): Promise<void> {
    this.probe = probe;
    if (!(await this.#isShown(probe, deadline))) await this.comeForward(probe, deadline);
  }

  async stalled(probe: PageProbe, deadline: Deadline): Promise<void> {
    if (!this.profile.phone) return;
    if (!this.inFront) {
      // A call that is under way takes the screen back from another tab, but never from an app.
      if (this.listed.appActive) await this.comeForward(probe, deadline);
    } else if (!(await this.dialog(deadline)) && !this.#busy) {
      this.#busy = true;
      probe.evaluate("0", deadline).then(
        () => (this.#busy = false),
        () => undefined,
      );
    }
  }

  /** Brings the page's app, and then its tab, to the front. */
  comeForward(probe: PageProbe, deadline: Deadline): Promise<void> {
    return this.queue.join(deadline, () => {
      const { mayHaveActed } = deadline;
      return (this.#comingForward ??= this.#takeScreen(probe, deadline).finally(() => {
        this.#comingForward = undefined;
        // None of this is input to the page.
        deadline.mayHaveActed = mayHaveActed;
      }));
    });
  }

  /** Only Safari could end the page's process, so the page moves to a new tab. */
  async revive(_probe: PageProbe, deadline: Deadline): Promise<void> {
    this.#requireTab("reload", "Restart the app: `openApp` with `relaunch`.");
    const closeOld = (): Promise<void> =>
      closeSilentTab(this.listed, this.profile, deadline).catch(ignoring("device_error"));
    await this.queue.join(deadline, () => this.profile.replaceTab(this, closeOld, deadline));
    this.dialogs.forget();
    this.#busy = false;
  }

  async close(probe: PageProbe, deadline: Deadline): Promise<void> {
    this.#requireTab("close", "Leave that screen on the native port, or use `closeApp`.");
    await this.queue.join(deadline, async () => {
      if (this.profile.phone && !this.dialogs.open && !this.#busy) await stopReloading(probe, deadline);
      await this.wake(probe, deadline);
      if (this.dialogs.open || this.#busy) await closeSilentTab(this.listed, this.profile, deadline);
      else await closeTab(this.listed, this.profile, probe, deadline);
    });
  }

  async dialog(deadline: Deadline): Promise<Dialog | undefined> {
    const { phone } = this.profile;
    const probe = this.probe;
    if (!phone) {
      if (probe && (await sightOf(probe, resumeMs, deadline)) === "silent")
        this.profile.requirePhone("The page does not answer. Looking for its dialog");
      return undefined;
    }
    // Under a system prompt, an app is not active but its page is still visible.
    if (!this.inFront && !(probe && (await sightOf(probe, glanceMs, deadline)) === "visible"))
      return this.dialogs.open;
    // A page that answers has no dialog of its own, so there is no need to wait for the runner's build.
    if (!phone.runnerReady && probe && (await sightOf(probe, glanceMs, deadline)) !== "silent")
      return undefined;
    return this.dialogs.look(phone.wda, probe, deadline);
  }

  async answerDialog(answer: DialogAnswer, deadline: Deadline): Promise<void> {
    const { wda } = this.profile.requirePhone("Answering a dialog");
    if (this.probe && !this.inFront && this.dialogs.open?.type !== "system")
      await this.comeForward(this.probe, deadline);
    await wda.answerAlert(answer, deadline);
    this.dialogs.forget();
  }

  /** Brings the listing up to date, and fails if the page is no longer in it. */
  async refresh(deadline: Deadline): Promise<void> {
    await this.profile.refresh(deadline);
    this.#checkOpen();
  }

  #checkOpen(): void {
    if (!this.profile.pages().includes(this)) throw pageGone();
  }

  async #isShown(probe: PageProbe, deadline: Deadline): Promise<boolean> {
    const { phone, selected } = this.profile;
    if (this.dialogs.open?.type === "system" && (await this.dialog(deadline))) return true;
    if (!this.listed.appActive || (selected && !this.inFront && phone?.runnerReady)) return false;
    if (this.inFront && this.dialogs.open && (await this.dialog(deadline))) return true;
    let sight = await sightOf(probe, glanceMs, deadline);
    if (sight === "silent" && (this.inFront || !selected)) {
      if (this.inFront && (this.#busy || (phone?.runnerReady && (await this.dialog(deadline))))) return true;
      if (this.inFront || !phone?.runnerReady) sight = await sightOf(probe, resumeMs, deadline);
    }
    if (sight !== "silent") this.#busy = false;
    if (sight === "visible") this.#cameForward();
    else if (this.inFront && !this.bundleId) this.profile.selected = undefined;
    return sight === "visible";
  }

  async #takeScreen(probe: PageProbe, deadline: Deadline): Promise<void> {
    const { profile, listed } = this;
    const phone = profile.requirePhone("Bringing a tab to the front");
    // Its app may have quit, and must not be started for it.
    this.#checkOpen();
    // A simulator needs no runner for this, so it works while the runner builds.
    if (phone.simulator && !phone.runnerReady) await phone.simulator.launch(listed.bundleId, deadline);
    else await phone.wda.launchApp(listed.bundleId, {}, deadline);
    if (this.bundleId) {
      if ((await sightAfterSwitch(probe, deadline)) !== "hidden") return;
      const message = `This web view of ${this.bundleId} is not on the screen.`;
      throw new AtlError("not_actionable", message, "Go to its screen in the app, on the native port.");
    }
    await this.refresh(deadline);
    const isSelected = profile.selected === this;
    if (isSelected && (this.#busy || (this.dialogs.open && (await this.dialog(deadline))))) return;
    if (isSelected || (!profile.selected && !listed.appActive)) {
      if ((await sightAfterSwitch(probe, deadline)) === "visible") return this.#cameForward();
    }
    // A card that is tried may load a tab that Safari had not listed.
    await profile.withoutFollowing(() => switchToTab(phone.wda, this, probe, deadline));
    this.#cameForward();
  }

  #cameForward(): void {
    if (!this.bundleId) this.profile.selected = this;
  }

  #requireTab(verb: string, hint: string): void {
    if (this.bundleId)
      throw new AtlError("unsupported", `Only ${this.bundleId} can ${verb} its web view.`, hint);
  }
}
