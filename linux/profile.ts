import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import type { DevicePage, DeviceProfile, ProfileEvents } from "../browser-server/device.ts";
import type { Deadline } from "../core/deadline.ts";
import { AtlError } from "../core/errors.ts";
import type { Browser } from "./browser.ts";
import type { PageEvent } from "./messages.ts";
import { WebKitPage } from "./page.ts";

export class WebKitProfile extends EventEmitter<ProfileEvents> implements DeviceProfile {
  readonly #pages = new Map<number, WebKitPage>();
  #networkPid: number | undefined;

  constructor(
    readonly id: number,
    readonly browser: Browser,
  ) {
    super();
  }

  pages(): DevicePage[] {
    return [...this.#pages.values()];
  }

  /** No page is in front of another for anyone to see, so `focus` makes no difference here. */
  async openPage(_options: { focus: boolean }, deadline: Deadline): Promise<WebKitPage> {
    this.check();
    const opened = await this.browser.request("openPage", { profile: this.id }, deadline);
    this.#networkPid ??= opened.networkPid;
    const page = this.#pages.get(opened.page);
    if (!page) throw new AtlError("not_found", "The new tab closed at once.", "Open another.");
    return page;
  }

  /** WebKit replaces a dead network process without a word, though all cookies and storage went with it. */
  check(): void {
    if (this.#networkPid === undefined || existsSync(`/proc/${this.#networkPid}`)) return;
    const cause = "WebKit's network process ended";
    this.emit("lost", cause);
    void this.close();
    throw new AtlError(
      "device_lost",
      `${cause}, and took the session's tabs and logins along.`,
      "Use `goto`.",
    );
  }

  close(): Promise<void> {
    return this.browser.closeProfile(this.id);
  }

  /** Takes every event of the host, and acts on those of its own pages. */
  receive(event: PageEvent): void {
    if (event.event !== "opened") {
      const page = this.#pages.get(event.page);
      if (event.event === "closed") this.#pages.delete(event.page);
      page?.receive(event);
    } else if (event.profile === this.id) {
      const opener = event.opener === undefined ? undefined : this.#pages.get(event.opener);
      const page = new WebKitPage(event.page, this, opener);
      this.#pages.set(event.page, page);
      if (opener) this.emit("page", page);
    }
  }
}
