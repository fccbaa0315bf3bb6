import type { App, Launch } from "../app.ts";
import { keyboardHeight } from "../overlays.ts";
import { progress, type Phone } from "../phone.ts";
import { descendants, meets, rect, shifted, type View } from "../view.ts";
import type { Row } from "./rows.ts";

export interface Page {
  title: string;
  rows(): Row[];
  /** Rows exist only while they are on the screen, as in a collection view. */
  lazy?: boolean;
  offset?: number;
}

const barBottom = 91;

/** A table that has not drawn a row gives its content a made-up position. */
function undrawn(row: View): View {
  const children = row.children?.map((child) => ({
    ...child,
    visible: false,
    rect: { ...child.rect, x: 0, y: barBottom },
  }));
  return row.type === "Cell" ? { ...row, children } : row;
}

/** An app made of a navigation stack of tables. */
export abstract class TableApp implements App {
  abstract bundleId: string;
  abstract name: string;
  launch: Launch | undefined;
  #stack: Page[] = [];
  #transition: { from: Page[]; startsAt: number } | undefined;

  constructor(readonly phone: Phone) {}

  abstract home(): Page;

  get page() {
    return this.#stack.at(-1)!;
  }

  launched(launch: Launch) {
    this.launch = launch;
    this.#stack = [this.home()];
    this.#transition = undefined;
  }

  push(page: Page) {
    this.#go([...this.#stack, page]);
  }

  pop() {
    if (this.#stack.length > 1) this.#go(this.#stack.slice(0, -1));
  }

  views(): View[] {
    const { from, startsAt } = this.#transition ?? {};
    const done = startsAt === undefined ? 1 : progress(startsAt, this.phone.timing.transitionMs);
    if (!from || done === 1) return [this.#draw(this.#stack)];
    if (done === 0) return [this.#draw(from)];
    const { width } = this.phone.screen;
    const way = from.length < this.#stack.length ? 1 : -1;
    // Both pages are in the tree during a transition, and neither takes touches.
    const pages = [
      shifted(this.#draw(from), (-way * width * done) / 3, 0),
      shifted(this.#draw(this.#stack), way * width * (1 - done), 0),
    ];
    return [...pages, { type: "Other", rect: this.phone.screen, opaque: true }];
  }

  #go(stack: Page[]) {
    this.#transition = { from: this.#stack, startsAt: performance.now() + this.phone.timing.lateMs };
    this.#stack = stack;
    this.phone.hideKeyboard();
  }

  #draw(stack: Page[]): View {
    const { screen } = this.phone;
    const [page, back] = [stack.at(-1)!, stack.at(-2)];
    const title = {
      type: "StaticText",
      label: page.title,
      traits: "Header",
      rect: rect(screen.width / 2 - 50, 58, 100, 21),
    };
    const buttons = back
      ? [
          {
            type: "Button",
            id: "BackButton",
            label: back.title,
            rect: rect(0, 47, 100, 44),
            onTap: () => this.pop(),
          },
        ]
      : [];
    const bar = {
      type: "NavigationBar",
      id: page.title,
      rect: rect(0, 47, screen.width, 44),
      opaque: true,
      children: [...buttons, title],
    };
    return {
      type: "Other",
      rect: screen,
      children: [bar, { type: "Other", rect: screen, children: [this.#table(page)] }],
      onPan: ({ x }, { fingers }) => fingers[0]!.from.x < 20 && x > screen.width / 3 && this.pop(),
    };
  }

  #table(page: Page): View {
    const { screen, keyboardShown, focused } = this.phone;
    const rows = page.rows();
    const visibleBottom = screen.height - (keyboardShown ? keyboardHeight + 45 : 34);
    const maxOffset = Math.max(0, rows.reduce((sum, row) => sum + row.height, barBottom) - visibleBottom);
    const scrollTo = (offset: number) => (page.offset = Math.round(Math.max(0, Math.min(maxOffset, offset))));
    const drawRows = () => {
      let y = barBottom - scrollTo(page.offset ?? 0);
      return rows.map((row) => row.draw((y += row.height) - row.height, screen.width));
    };
    let drawn = drawRows();
    const field =
      focused && drawn.flatMap((row) => [row, ...descendants(row)]).find((view) => view.field === focused);
    // iOS scrolls a field that has just been tapped clear of the keyboard.
    if (field && this.#revealed !== focused && field.rect.y + field.rect.height > visibleBottom) {
      scrollTo(page.offset! + field.rect.y + field.rect.height - visibleBottom);
      drawn = drawRows();
    }
    this.#revealed = focused;
    const shown = (row: View) => meets(row.rect, screen);
    return {
      type: page.lazy ? "CollectionView" : "Table",
      rect: screen,
      children: page.lazy ? drawn.filter(shown) : drawn.map((row) => (shown(row) ? row : undrawn(row))),
      // The first points of a pan only start it.
      onPan: ({ x, y }, { restMs }) =>
        Math.abs(y) > Math.abs(x) &&
        scrollTo(page.offset! - (y - Math.sign(y) * 10) * (restMs > 0 ? 1 : 1.6)),
    };
  }

  #revealed: unknown;
}
