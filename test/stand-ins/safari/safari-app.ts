import { progress } from "../wda/phone.ts";
import { rect, type View } from "../wda/view.ts";
import { WebApp } from "./web-app.ts";
import type { WebView } from "./web-view.ts";

export const bars = { status: 47, address: 50, collapsed: 20, tools: 83 };
const card = { width: 170, height: 220, step: 240 };

/** Mobile Safari, with its address bar on top, iOS 26's compact toolbar, and a tab overview. */
export class SafariApp extends WebApp {
  bundleId = "com.apple.mobilesafari";
  name = "Safari";
  system = true;
  schemes = ["http", "https"];
  protected listsThroughProxy = false;
  /** Tabs that have a card, but are neither loaded nor listed until it is opened. The Start Page has no URL. */
  unloaded: { title: string; url?: string; isNewer?: boolean }[] = [];
  #menuOpen = false;
  #overview: { opensAt: number; scrolled: number } | undefined;
  /** The toolbars stay out until the page scrolls from here. */
  #expandedAt = 0;

  openUrl(url: string) {
    this.#overview = undefined;
    return this.openWebView(url);
  }

  /** Safari restores its tabs at the next start. */
  override terminated() {
    this.#overview = undefined;
    this.unloaded.push(...this.webViews.map(({ page: { title, url } }) => ({ title, url })));
    return super.terminated();
  }

  area() {
    const { width, height } = this.phone.screen;
    if (width > height) return rect(59, bars.address, width - 118, height - bars.address - 44);
    return rect(0, bars.status + bars.address, width, height - bars.status - bars.address - bars.tools);
  }

  protected override get shown() {
    return this.#overview ? undefined : super.shown;
  }

  async views(): Promise<View[]> {
    if (this.#overview) return this.#overviewViews(this.#overview);
    const { shown } = this;
    await shown?.survey();
    const { editing = false, scrollY = 0 } = shown?.surveyed ?? {};
    const collapsed = editing || (scrollY > 0 && scrollY !== this.#expandedAt);
    const { x, y, width } = this.area();
    const barHeight = collapsed ? bars.collapsed : bars.address;
    const expand = () => (this.#expandedAt = scrollY);
    const bar = rect(x, y - bars.address, width, barHeight);
    const address = { type: "Button", id: "TabBarItemTitle", label: "Address", rect: bar, onTap: expand };
    const page = shown ? [shown.view({ x, y: bar.y + barHeight })] : [];
    return [...page, address, ...(collapsed ? [] : this.#toolbar())];
  }

  #bottomButton(id: string, label: string, row: number, onTap: () => unknown): View {
    const { width, height } = this.phone.screen;
    return { type: "Button", id, label, rect: rect(width - 110, height - 44 * (row + 1), 100, 44), onTap };
  }

  #toolbar() {
    const more = this.#bottomButton("MoreMenuButton", "More", 0, () => (this.#menuOpen = !this.#menuOpen));
    const allTabs = this.#bottomButton("TabOverviewButton", "All Tabs", 1, () => {
      this.#menuOpen = false;
      const row = Math.floor((this.unloaded.length + this.webViews.indexOf(this.selected!)) / this.#columns);
      this.#overview = {
        opensAt: performance.now() + this.phone.timing.lateMs,
        scrolled: (row - 1) * card.step,
      };
      this.select(this.selected);
    });
    return this.#menuOpen ? [more, allTabs] : [more];
  }

  get #columns() {
    return Math.floor(this.area().width / card.width);
  }

  /** It opens late, slides in, and takes no taps until it is still. Only the cards in view exist. */
  #overviewViews(overview: { opensAt: number; scrolled: number }): View[] {
    if (performance.now() < overview.opensAt) return [];
    const slid = progress(overview.opensAt, this.phone.timing.transitionMs);
    const area = this.area();
    const show = (view: WebView | undefined) => {
      this.#overview = undefined;
      this.select(view);
    };
    const tabs = [
      ...this.unloaded.map((tab, at) => {
        const close = () => this.unloaded.splice(at, 1);
        const open = () => {
          show(undefined);
          if (tab.url === undefined) return;
          close();
          void this.openWebView(tab.url);
        };
        return { title: tab.title, open, close, rank: tab.isNewer ? 1 : -1 };
      }),
      ...this.webViews.map((view) => ({
        title: view.page.title,
        open: () => show(view),
        close: () => view.close(),
        rank: 0,
      })),
    ].sort((a, b) => a.rank - b.rank);
    const height = Math.ceil(tabs.length / this.#columns) * card.step;
    overview.scrolled = Math.max(0, Math.min(overview.scrolled, height - area.height));
    const whenStill = (act: () => unknown) => () => slid === 1 && act();
    const cards = tabs.flatMap((tab, at): View[] => {
      const top = Math.floor(at / this.#columns) * card.step - overview.scrolled;
      if (top < 0 || top + card.height > area.height) return [];
      const [x, y] = [area.x + 10 + (at % this.#columns) * card.width, area.y + top + (1 - slid) * 300];
      const onTap = whenStill(tab.close);
      const close = { type: "Button", label: "Close", rect: rect(x + card.width - 50, y, 30, 30), onTap };
      const id = "TabOverviewItemView?IsPinned=false";
      const frame = rect(x, y, card.width - 20, card.height);
      const label = tab.title || "Untitled";
      return [{ type: "Button", id, label, rect: frame, children: [close], onTap: whenStill(tab.open) }];
    });
    const onPan = (by: { y: number }) => void (overview.scrolled -= by.y);
    return [
      { type: "Other", id: "TabOverview", rect: this.phone.screen, children: cards, onPan },
      this.#bottomButton(
        "DoneButton",
        "Done",
        0,
        whenStill(() => show(this.selected)),
      ),
    ];
  }
}
