import { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { Hub } from "../../core/hub.ts";
import { limits } from "../../core/limits.ts";
import type { BrowserDevice, DevicePage, DeviceProfile } from "../device.ts";
import { extensions } from "../extensions.ts";
import { announce, summaryOf } from "./announce.ts";
import { tabClosed } from "./failures.ts";
import { Tab } from "./tab.ts";

/** For work that no caller waits on. */
const choreMs = 15_000;

let lastTabNumber = 0;

function inBackground(chore: (deadline: Deadline) => Promise<unknown>): Promise<unknown> {
  const deadline = new Deadline(choreMs);
  // Whoever next uses the tab meets the same failure, and is told of it.
  return chore(deadline)
    .catch(() => undefined)
    .finally(() => deadline.release());
}

/** Tabs that share cookies and storage. */
export class Session {
  readonly #tabs = new Map<DevicePage, Tab>();
  /** The listed tabs that have been active, the active one last. */
  #recent: Tab[] = [];
  #profile: DeviceProfile | undefined;
  #opening: Promise<void> | undefined;
  #firstTab: Promise<Tab> | undefined;
  #tabsOpening = 0;
  /** The loss of the browser, until a caller has heard of it. */
  #unheardLoss: AtlError | undefined;

  constructor(
    readonly name: string,
    /** Nothing of it outlives ATL. True for `default`. */
    readonly ephemeral: boolean,
    private readonly device: BrowserDevice,
    readonly hub: Hub,
  ) {}

  get active(): Tab | undefined {
    return this.#recent.at(-1) ?? this.tabs().find(({ page }) => page.bundleId === undefined);
  }

  /** The listed tabs, oldest first. */
  tabs(): Tab[] {
    return [...this.#tabs.values()].filter(({ hidden }) => !hidden);
  }

  /** `tabs`, with what the device has yet to announce. */
  async currentTabs(deadline: Deadline): Promise<Tab[]> {
    await this.tellingLoss(this.#profile?.refresh?.(deadline));
    return this.tabs();
  }

  /** For a change that reaches all of its tabs: fails with `locked` if another agent holds any. */
  checkLocks(agent: string | undefined): void {
    for (const { id } of this.tabs()) this.hub.locks.check(id, agent);
  }

  /** Opens its profile on the device, the first time and after a loss. */
  async ready(deadline: Deadline): Promise<void> {
    const loss = this.#unheardLoss;
    this.#unheardLoss = undefined;
    if (loss) throw loss;
    if (this.#opening) return deadline.join(this.#opening, () => this.ready(deadline));
    this.#opening = this.#open(deadline).catch(async (error: unknown) => {
      await this.#discard();
      throw error;
    });
    await deadline.race(this.#opening);
  }

  /** For a caller's work on the device. If that fails as the browser is lost, this caller is the one to hear of it. */
  async tellingLoss<T>(work: T): Promise<Awaited<T>> {
    try {
      return await work;
    } catch (error) {
      const loss = this.#unheardLoss;
      this.#unheardLoss = undefined;
      throw loss ?? error;
    }
  }

  lossHeard(loss: AtlError): void {
    if (loss === this.#unheardLoss) this.#unheardLoss = undefined;
  }

  /** The tab with this id, or else the active one, which is opened if there is none. */
  async tab(tabId: string | undefined, deadline: Deadline): Promise<Tab> {
    // A link that an app has just opened is the active tab.
    if (tabId === undefined && this.#profile?.refresh)
      await this.tellingLoss(this.#profile.refresh(deadline));
    const tab = tabId === undefined ? this.active : this.tabs().find(({ id }) => id === tabId);
    if (tab) return tab;
    if (tabId !== undefined) {
      const open = this.tabs().map(({ id }) => id);
      const hint = open.length > 0 ? `The open tabs are ${open.join(", ")}.` : "Open one with `openTab`.";
      throw new AtlError("not_found", `Session ${this.name} has no tab ${JSON.stringify(tabId)}.`, hint);
    }
    if (this.#firstTab) return deadline.join(this.#firstTab, () => this.tab(tabId, deadline));
    this.#firstTab = this.openTab({ focus: true }, deadline).finally(() => (this.#firstTab = undefined));
    return deadline.race(this.#firstTab);
  }

  async openTab({ focus }: { focus: boolean }, deadline: Deadline): Promise<Tab> {
    const tab = await this.#openPage(focus, false, deadline);
    if (focus) this.#activate(tab);
    return tab;
  }

  async focus(tab: Tab, deadline: Deadline): Promise<void> {
    await this.tellingLoss(tab.page.focus(tab.probe, deadline));
    this.#activate(tab);
  }

  /** Runs work in a blank background tab that is never listed, and closes it. */
  async withHelperTab<T>(deadline: Deadline, work: (tab: Tab) => Promise<T>): Promise<T> {
    const tab = await this.#openPage(false, true, deadline);
    try {
      // Where tabs share a screen, no other call may send this one to the background.
      return await tab.page.queue.join(deadline, () => work(tab));
    } finally {
      await tab.close(deadline).catch(() => void inBackground((closing) => tab.close(closing)));
    }
  }

  async close(deadline: Deadline): Promise<void> {
    try {
      if (this.#profile) for (const extension of extensions) await extension.sessionClosing?.(this, deadline);
    } finally {
      await this.#discard();
    }
  }

  async #open(deadline: Deadline): Promise<void> {
    const profile = (this.#profile = await this.device.openProfile(this.name, deadline));
    for (const page of profile.pages()) this.#adopt(page, false);
    profile.on("page", (page) => this.#appeared(page));
    profile.on("focused", (page) => this.#activate(this.#adopt(page, false)));
    profile.on("lost", (reason) => profile === this.#profile && this.#lose(reason));
    for (const extension of extensions) await extension.sessionOpened?.(this, deadline);
  }

  async #openPage(focus: boolean, hidden: boolean, deadline: Deadline): Promise<Tab> {
    if (!this.#profile) throw new AtlError("device_lost", `Session ${this.name} has closed.`, "Try again.");
    const room = limits.tabs - (hidden ? this.#tabs.size - this.tabs().length : this.tabs().length);
    if (room <= this.#tabsOpening) {
      const message = `A session holds at most ${limits.tabs} tabs.`;
      throw new AtlError("limit_reached", message, "Close some with `closeTab`.");
    }
    this.#tabsOpening++;
    try {
      return this.#adopt(await this.tellingLoss(this.#profile.openPage({ focus }, deadline)), hidden);
    } finally {
      this.#tabsOpening--;
    }
  }

  #adopt(page: DevicePage, hidden: boolean): Tab {
    const known = this.#tabs.get(page);
    if (known) return known;
    const tab = new Tab(hidden ? "helper" : `t${++lastTabNumber}`, page, this, hidden);
    this.#tabs.set(page, tab);
    tab.once("closed", () => this.#forget(tab));
    if (!hidden) announce(tab);
    for (const extension of extensions) extension.tabOpened?.(tab);
    return tab;
  }

  #appeared(page: DevicePage): void {
    const opener = page.opener && this.#tabs.get(page.opener);
    if (!opener) return void this.#adopt(page, false);
    if (opener.hidden || this.tabs().length >= limits.tabs) {
      opener.activity.popupBlocked();
      return void inBackground((deadline) => this.#adopt(page, true).close(deadline));
    }
    const popup = this.#adopt(page, false);
    opener.activity.popupOpened(
      popup,
      inBackground((deadline) => popup.attach(deadline)),
    );
  }

  #activate(tab: Tab): void {
    if (tab.hidden || tab.closed || tab === this.#recent.at(-1)) return;
    this.#recent = [...this.#recent.filter((other) => other !== tab), tab];
    this.hub.events.emit("tab-focused", summaryOf(tab));
  }

  #forget(tab: Tab): void {
    const wasActive = tab === this.active;
    this.#tabs.delete(tab.page);
    this.#recent = this.#recent.filter((other) => other !== tab);
    const opener = tab.page.opener && this.#tabs.get(tab.page.opener);
    opener?.activity.popupClosed(tab);
    if (wasActive && this.active && this.#profile)
      this.hub.events.emit("tab-focused", summaryOf(this.active));
  }

  #lose(reason: string): void {
    const logins = this.ephemeral ? "" : " Its saved login comes back.";
    const loss = new AtlError(
      "device_lost",
      `${reason.replace(/\.$/, "")}. The tabs of session ${this.name} are lost, with all that was not saved.${logins}`,
      "The next command starts the browser again: use `goto`.",
    );
    this.#profile = this.#opening = undefined;
    this.#unheardLoss = loss;
    for (const tab of this.#tabs.values()) tab.end(loss);
  }

  async #discard(): Promise<void> {
    const profile = this.#profile;
    this.#profile = this.#opening = undefined;
    for (const tab of this.#tabs.values()) tab.end(tabClosed(tab.id));
    profile?.removeAllListeners();
    await profile?.close();
  }
}
