import { EventEmitter } from "node:events";
import type { DevicePage, DeviceProfile, ProfileEvents } from "../browser-server/device.ts";
import type { Deadline } from "../core/deadline.ts";
import { AtlError } from "../core/errors.ts";
import type { Browser } from "./browser.ts";
import type { PageEvent } from "./messages.ts";
import { WebKitPage } from "./page.ts";

export class WebKitProfile extends EventEmitter<ProfileEvents> implements DeviceProfile {
  readonly #pages = new Map<number, WebKitPage>();

  constructor(
    readonly id: number,
    private readonly browser: Browser,
  ) {
    super();
  }

  pages(): DevicePage[] {
    return [...this.#pages.values()];
  }

  /** No page is in front of another for anyone to see, so `focus` makes no difference here. */
  async openPage(_options: { focus: boolean }, deadline: Deadline): Promise<DevicePage> {
    const page = this.#pages.get(await this.browser.request("openPage", { profile: this.id }, deadline));
    if (!page) throw new AtlError("not_found", "The new tab closed at once.", "Open another.");
    return page;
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
      const page = new WebKitPage(event.page, this.browser, opener);
      this.#pages.set(event.page, page);
      if (opener) this.emit("page", page);
    }
  }
}
