import { EventEmitter } from "node:events";
import type { DeviceProfile, ProfileEvents } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { Queue } from "../../core/queue.ts";
import { safariBundleId } from "../../native-server/device.ts";
import type { Phone } from "../phone.ts";
import type { InspectorLink, ListedPage } from "./link/link.ts";
import { openBlankTab } from "./new-tab.ts";
import { SafariPage } from "./page.ts";

/** One phone's inspectable pages, kept in step with its listing. */
export class SafariProfile extends EventEmitter<ProfileEvents> implements DeviceProfile {
  readonly queue: Queue;
  /** The tab that Safari shows, as far as ATL knows. */
  selected: SafariPage | undefined;
  /** Safari does not say who opened a tab. One that appears while this call has the screen is its page's. */
  lastCall: { page: SafariPage; deadline: Deadline } | undefined;
  readonly #pages = new Map<string, SafariPage>();
  /** While ATL opens a tab, it must not be announced as somebody else's. */
  #opening = false;
  #following = true;
  #ended = false;

  constructor(
    readonly link: InspectorLink,
    /** Missing when ATL has only an inspector proxy. */
    readonly phone: Phone | undefined,
  ) {
    super();
    this.queue = phone?.queue ?? new Queue();
    for (const listed of link.pages()) this.#pages.set(listed.id, new SafariPage(this, listed));
    link.on("listing", () => this.#sync());
    link.on("quit", (bundleId) => this.#appQuit(bundleId));
    link.once("lost", this.#lose);
    phone?.once("gone", this.#lose);
  }

  pages(): SafariPage[] {
    return [...this.#pages.values()];
  }

  /** Safari's own, without the web views of apps. */
  tabs(): ListedPage[] {
    return this.link.pages().filter(({ bundleId }) => bundleId === safariBundleId);
  }

  refresh(deadline: Deadline): Promise<void> {
    return this.link.refresh(deadline);
  }

  /** Safari opens every tab in front. The earlier one comes back when it is next woken. */
  openPage(_options: { focus: boolean }, deadline: Deadline): Promise<SafariPage> {
    return this.#openTab((listed) => new SafariPage(this, listed), deadline);
  }

  /** Moves a page to a new, blank tab. If its old one cannot be closed, that is listed as another. */
  async replaceTab(page: SafariPage, closeOld: () => Promise<void>, deadline: Deadline): Promise<void> {
    const old = page.listed;
    this.#pages.set(old.id, new SafariPage(this, old));
    try {
      await closeOld();
      await this.#openTab((listed) => Object.assign(page, { listed }), deadline);
    } catch (error) {
      if (this.#pages.has(old.id)) this.#pages.set(old.id, page);
      else page.emit("closed");
      throw error;
    }
    const leftOver = this.#pages.get(old.id);
    if (leftOver) this.emit("page", leftOver);
  }

  /** A tab that appears meanwhile is one that nobody chose, so it does not become the active one. */
  async withoutFollowing(work: () => Promise<void>): Promise<void> {
    this.#following = false;
    await work().finally(() => (this.#following = true));
  }

  requirePhone(action: string): Phone {
    if (this.phone) return this.phone;
    throw new AtlError(
      "unsupported",
      `${action} needs the XCTest runner, and ATL has only an inspector proxy.`,
      "Do it on the phone, or start ATL with --wda-url as well.",
    );
  }

  /** Leaves the tabs and the phone as they are. */
  async close(): Promise<void> {
    if (this.#ended) return;
    this.#ended = true;
    this.phone?.off("gone", this.#lose);
    await this.link.close();
  }

  readonly #lose = (reason: string): void => {
    if (this.#ended) return;
    this.emit("lost", reason);
    void this.close();
  };

  async #openTab(adopt: (listed: ListedPage) => SafariPage, deadline: Deadline): Promise<SafariPage> {
    const phone = this.requirePhone("Opening a tab");
    const opened = this.queue.join(deadline, async () => {
      this.#opening = true;
      try {
        const page = adopt(await openBlankTab(phone, this.link, deadline));
        this.#pages.set(page.listed.id, page);
        return (this.selected = page);
      } catch (error) {
        this.#opening = false;
        this.selected = undefined;
        await this.withoutFollowing(async () => this.#sync());
        throw error;
      } finally {
        this.#opening = false;
        this.#sync();
      }
    });
    return deadline.race(opened);
  }

  #sync(): void {
    if (this.#ended) return;
    const listing = new Map(this.link.pages().map((listed) => [listed.id, listed]));
    for (const [id, page] of this.#pages) {
      const listed = listing.get(id);
      if (!listed) {
        this.#remove(id);
        continue;
      }
      const changed = listed.url !== page.url || listed.title !== page.title;
      page.listed = listed;
      if (changed) page.emit("changed");
    }
    if (this.#opening) return;
    for (const listed of listing.values()) if (!this.#pages.has(listed.id)) this.#announce(listed);
  }

  #appQuit(bundleId: string): void {
    const isSafari = bundleId === safariBundleId;
    const cause = new AtlError(
      "app_crashed",
      `${isSafari ? "Safari" : bundleId} quit, and its pages closed.`,
      isSafari ? "The next command starts it again: use `goto`." : "Start it again with `openApp`.",
    );
    for (const [id, { listed }] of this.#pages) if (listed.bundleId === bundleId) this.#remove(id, cause);
  }

  #remove(id: string, cause?: AtlError): void {
    const page = this.#pages.get(id);
    this.#pages.delete(id);
    if (this.selected === page) this.selected = undefined;
    page?.emit("closed", cause);
  }

  #announce(listed: ListedPage): void {
    const tookScreen = listed.bundleId === safariBundleId && this.#following;
    const call = this.lastCall;
    const isPopup = tookScreen && call && !call.page.bundleId && this.queue.isHeldBy(call.deadline);
    const page = new SafariPage(this, listed, isPopup ? call.page : undefined);
    this.#pages.set(listed.id, page);
    if (tookScreen) this.selected = page;
    this.emit("page", page);
    if (tookScreen && !page.opener) this.emit("focused", page);
  }
}
