import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { WdaClient } from "../wda/client.ts";
import { poll } from "./poll.ts";

/** Safari's accessibility identifiers, which are the same in every language. */
const ids = {
  overview: "TabOverviewButton",
  /** From iOS 26, the compact toolbar keeps `overview` in this menu. */
  more: "MoreMenuButton",
  /** All that is left of a collapsed toolbar; a tap brings the rest back. */
  address: "TabBarItemTitle",
  reload: "ReloadButton",
  card: "TabOverviewItemView",
  done: "DoneButton",
};

const transitionMs = 3000;
const maxScrolls = 30;

export interface Card {
  handle: string;
  title: string;
}

/** Safari's toolbar and tab overview, worked through the runner. Safari must be in front. */
export class SafariControls {
  constructor(private readonly wda: WdaClient) {}

  async reload(deadline: Deadline): Promise<void> {
    await this.#pressThrough([ids.reload, ids.address], deadline);
  }

  /** Opens the overview, and scrolls through it until `choose` picks one of the cards on screen. */
  async findCard(choose: (cards: Card[]) => Card | undefined, deadline: Deadline): Promise<Card | undefined> {
    if (!(await this.#overviewIsOpen(deadline))) {
      await this.#pressThrough([ids.overview, ids.more, ids.address], deadline);
      await poll(transitionMs, deadline, () => this.#overviewIsOpen(deadline));
    }
    let cards = await this.#cards(deadline);
    let chosen = choose(cards);
    for (const direction of [1, -1]) {
      for (let scrolls = 0; !chosen && scrolls < maxScrolls; scrolls++) {
        const { width, height } = await this.wda.windowSize(deadline);
        const at = (side: number): { x: number; y: number } => ({
          x: width / 2,
          y: height * (0.5 + side / 5),
        });
        await this.wda.pan(at(-direction), at(direction), deadline);
        const before = cards;
        cards = await this.#cards(deadline);
        if (String(cards.map(({ handle }) => handle)) === String(before.map(({ handle }) => handle))) break;
        chosen = choose(cards);
      }
    }
    return chosen;
  }

  async openCard({ handle }: Card, deadline: Deadline): Promise<void> {
    await this.#leaveOverviewBy(handle, deadline);
  }

  async closeCard({ handle }: Card, deadline: Deadline): Promise<void> {
    // A card's only button closes it.
    const buttons = await this.wda.findElements({ type: "Button" }, deadline, handle);
    const button = buttons.find((found) => found !== handle);
    if (!button) throw unknownLayout("the tab's close button");
    await this.wda.clickElement(button, deadline);
  }

  async leaveOverview(deadline: Deadline): Promise<void> {
    const done = await this.#control(ids.done, deadline);
    if (done) await this.#leaveOverviewBy(done, deadline);
  }

  /** The overview takes no taps while it is still sliding in. */
  async #leaveOverviewBy(handle: string, deadline: Deadline): Promise<void> {
    const left = await poll(transitionMs, deadline, async () => {
      await this.wda.clickElement(handle, deadline).catch(ignoring("stale_ref", "not_found"));
      return poll(transitionMs / 3, deadline, async () => !(await this.#overviewIsOpen(deadline)));
    });
    if (!left) throw unknownLayout("a way out of the tab overview");
  }

  /** Presses the first of these controls; each of the others reveals an earlier one. */
  async #pressThrough(path: string[], deadline: Deadline): Promise<void> {
    const found = await poll(transitionMs, deadline, async () => {
      for (const [index, id] of path.entries()) {
        const handle = await this.#control(id, deadline);
        if (handle) return { index, handle };
      }
      return undefined;
    });
    if (!found) throw unknownLayout(String(path[0]));
    await this.wda.clickElement(found.handle, deadline);
    if (found.index > 0) await this.#pressThrough(path.slice(0, found.index), deadline);
  }

  /** An element of a web page has no identifier, so its name is its label: it cannot pass for a control. */
  async #control(id: string, deadline: Deadline): Promise<string | undefined> {
    const predicate = `name == "${id}" AND label != "${id}" AND visible == 1`;
    return (await this.wda.findElements({ predicate }, deadline))[0];
  }

  #cardHandles(deadline: Deadline): Promise<string[]> {
    return this.wda.findElements({ predicate: `name BEGINSWITH "${ids.card}" AND name != label` }, deadline);
  }

  async #overviewIsOpen(deadline: Deadline): Promise<boolean> {
    return (await this.#cardHandles(deadline)).length > 0;
  }

  async #cards(deadline: Deadline): Promise<Card[]> {
    const cards: Card[] = [];
    for (const handle of await this.#cardHandles(deadline)) {
      cards.push({ handle, title: await this.wda.elementLabel(handle, deadline) });
    }
    return cards;
  }
}

function unknownLayout(missing: string): AtlError {
  return new AtlError(
    "device_error",
    `ATL could not find ${missing} in Safari's interface.`,
    "Look with `observe` on the native port: a sheet or tip may cover it. You can work Safari's tabs from there too.",
  );
}
