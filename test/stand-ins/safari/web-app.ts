import type { DevicePage, DeviceProfile } from "../../../browser-server/device.ts";
import type { App } from "../wda/app.ts";
import type { Phone } from "../wda/phone.ts";
import type { Rect, Touch, View } from "../wda/view.ts";
import { InspectableApp, type Daemon } from "./daemon.ts";
import { withDeadline } from "./deadline.ts";
import { WebView } from "./web-view.ts";

export interface Surroundings {
  phone: Phone;
  daemon: Daemon;
  /** Cookies and storage for one app. */
  openProfile(): Promise<DeviceProfile | undefined>;
}

/** An app that shows one of its inspectable web views at a time. */
export abstract class WebApp implements App {
  abstract bundleId: string;
  abstract name: string;
  /** How long a page runs on in the background. */
  suspendAfterMs = 2000;
  /** In the order of their cards. */
  readonly webViews: WebView[] = [];
  selected: WebView | undefined;
  protected readonly phone: Phone;
  /** Whether webinspectord lists the pages under a helper process, and not under the app. */
  protected abstract listsThroughProxy: boolean;
  #processes: InspectableApp[] = [];
  #profile: Promise<DeviceProfile | undefined> | undefined;

  constructor(private readonly around: Surroundings) {
    this.phone = around.phone;
  }

  /** The least room that the page ever has. */
  abstract area(): Rect;
  abstract views(): Promise<View[]>;

  /** The web view that is on the screen. */
  protected get shown() {
    return this.phone.front === this.bundleId ? this.selected : undefined;
  }

  launched() {
    const app = new InspectableApp(this.bundleId, this.name);
    this.#processes = [app, new InspectableApp("com.apple.WebKit.WebContent", "WebContent", app)];
    for (const process of this.#processes) this.around.daemon.add(process);
  }

  async terminated() {
    for (const process of this.#processes.splice(0)) this.around.daemon.remove(process);
    await Promise.all(this.webViews.map((view) => view.close()));
  }

  /** An app is also inactive under a system prompt. */
  setActive(active: boolean) {
    this.around.daemon.setActive(this.#processes[0]!, active);
  }

  cameToFront() {
    this.setActive(true);
    this.select(this.selected);
  }

  wentBehind() {
    this.setActive(false);
    this.select(this.selected);
  }

  rotated() {
    return this.shown?.survey();
  }

  touch(touch: Touch) {
    return this.shown?.touch(touch);
  }

  type(text: string) {
    return this.shown?.type(text);
  }

  key(name: string, flags: number) {
    return this.shown?.key(name, flags);
  }

  select(view: WebView | undefined) {
    if (view !== this.shown) this.phone.hideKeyboard();
    this.selected = view;
    for (const other of this.webViews) other.setShown(other === this.shown);
  }

  protected async openWebView(url: string) {
    this.#profile ??= this.around
      .openProfile()
      .then((opened) => opened?.on("page", (page) => this.#adopt(page)));
    const [running] = this.#processes;
    const profile = await this.#profile;
    const page = await withDeadline(async (deadline) => profile?.openPage({ focus: true }, deadline));
    if (!page) return;
    // The app may have been ended meanwhile, and started again.
    if (running && running === this.#processes[0]) await this.#adopt(page).load(url);
    else await withDeadline((deadline) => page.close(undefined as never, deadline));
  }

  #adopt(page: DevicePage) {
    const view = new WebView(page, this.phone, this);
    const process = this.#processes[this.listsThroughProxy ? 1 : 0]!;
    const opener = this.webViews.find((other) => other.page === page.opener);
    const changed = () => this.around.daemon.listingChanged(process);
    // A popup's card comes straight after its opener's.
    this.webViews.splice(opener ? this.webViews.indexOf(opener) + 1 : this.webViews.length, 0, view);
    process.views.add(view);
    page.on("changed", changed);
    page.on("closed", () => {
      this.webViews.splice(this.webViews.indexOf(view), 1);
      process.views.delete(view);
      if (this.selected === view)
        this.select(this.webViews.includes(opener!) ? opener : this.webViews.at(-1));
      changed();
    });
    page.release?.();
    this.select(view);
    changed();
    return view;
  }
}
