import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { Point } from "../../core/screen/model.ts";
import type { WdaClient } from "../wda/client.ts";
import { askPage } from "./ask-page.ts";
import { poll } from "./poll.ts";
import type { SafariProfile } from "./profile.ts";
import { stillBox } from "./still-box.ts";

/** Safari's accessibility identifiers, which are the same in every language. */
const ids = {
  overview: "TabOverviewButton",
  /** From iOS 26, the compact toolbar keeps `overview` in this menu. */
  more: "MoreMenuButton",
  /** All that is left of a collapsed toolbar; a tap brings the rest back. */
  address: "TabBarItemTitle",
  card: "TabOverviewItemView",
  done: "DoneButton",
};

const transitionMs = 3000;
const maxScrolls = 30;

interface Screenful {
  cards: { handle: string; title: string }[];
  /** Equal for two looks at the same part of the overview. */
  signature: string;
}

/** Safari's tab overview, worked through the runner. Safari must be in front. */
export class TabOverview {
  constructor(
    private readonly wda: WdaClient,
    private readonly profile: SafariProfile,
  ) {}

  /**
   * Opens the overview, and leaves it at the `nth` card from the top whose title fits. In a long
   * overview, a card that shows in two screenfuls counts twice.
   */
  async findCard(
    fits: (title: string) => boolean,
    nth: number,
    deadline: Deadline,
  ): Promise<string | undefined> {
    const fitting = ({ cards }: Screenful): string[] =>
      cards.filter(({ title }) => fits(title)).map(({ handle }) => handle);
    let shown: Screenful | undefined = await this.#open(deadline);
    // Safari also has cards for tabs that it has not loaded, and so does not list.
    const nearby = shown.cards.length >= this.profile.tabs().length ? fitting(shown)[nth] : undefined;
    if (nearby) return nearby;

    for (let scrolls = 0; scrolls < maxScrolls; scrolls++) {
      const above: Screenful | undefined = await this.#scroll("up", shown, deadline);
      if (!above) break;
      shown = above;
    }
    for (let passed = 0, scrolls = 0; shown && scrolls < maxScrolls; scrolls++) {
      const handles = fitting(shown);
      if (nth < passed + handles.length) return handles[nth - passed];
      passed += handles.length;
      shown = await this.#scroll("down", shown, deadline);
    }
    return undefined;
  }

  openCard(card: string, deadline: Deadline): Promise<void> {
    this.profile.selected = undefined;
    return this.#leaveBy(card, deadline);
  }

  async closeCard(card: string, deadline: Deadline): Promise<void> {
    // A card's only button closes it.
    const button = (await this.wda.findElements({ type: "Button" }, deadline, card)).at(-1);
    if (!button) throw unknownLayout("the tab's close button");
    await this.wda.clickElement(button, deadline);
  }

  async leave(deadline: Deadline): Promise<void> {
    const done = await this.#control(ids.done, deadline);
    if (done) await this.#leaveBy(done, deadline);
  }

  async #open(deadline: Deadline): Promise<Screenful> {
    if (!(await this.#isOpen(deadline))) {
      await this.#putKeyboardAway(deadline);
      await this.#pressThrough([ids.overview, ids.more, ids.address], deadline);
      const opened = await poll(transitionMs, deadline, () => this.#isOpen(deadline));
      if (!opened) throw unknownLayout("the tab overview");
    }
    return this.#look(deadline);
  }

  /** It hides the toolbar. */
  async #putKeyboardAway(deadline: Deadline): Promise<void> {
    const probe = this.profile.selected?.probe;
    const isAway = async (): Promise<boolean> =>
      (await this.wda.findElements({ type: "Keyboard" }, deadline)).length === 0;
    if (!probe || this.profile.selected?.dialogs.open || (await isAway())) return;
    await askPage(probe, "document.activeElement?.blur()", transitionMs, deadline);
    await poll(transitionMs, deadline, isAway);
  }

  async #leaveBy(handle: string, deadline: Deadline): Promise<void> {
    await this.wda.clickElement(handle, deadline).catch(ignoring("stale_ref", "not_found"));
    if (await poll(transitionMs, deadline, async () => !(await this.#isOpen(deadline)))) return;
    throw unknownLayout("a way out of the tab overview");
  }

  /** Presses the first of these controls; each of the others reveals an earlier one. */
  async #pressThrough(path: string[], deadline: Deadline): Promise<void> {
    const found = await poll(transitionMs, deadline, async () => {
      for (const [index, id] of path.entries()) {
        const handle = await this.#control(id, deadline);
        if (handle && (await stillBox(this.wda, handle, deadline))) return { index, handle };
      }
      return undefined;
    });
    if (!found) throw unknownLayout("the button for the tab overview");
    await this.wda.clickElement(found.handle, deadline);
    if (found.index > 0) await this.#pressThrough(path.slice(0, found.index), deadline);
  }

  /** An element of a web page has no identifier, so its name is its label: it cannot pass for a control. */
  async #control(id: string, deadline: Deadline): Promise<string | undefined> {
    const predicate = `name == "${id}" AND label != "${id}" AND visible == 1`;
    return (await this.wda.findElements({ predicate }, deadline))[0];
  }

  #cardHandles(deadline: Deadline): Promise<string[]> {
    const predicate = `name BEGINSWITH "${ids.card}" AND name != label AND visible == 1`;
    return this.wda.findElements({ predicate }, deadline);
  }

  async #isOpen(deadline: Deadline): Promise<boolean> {
    return (await this.#cardHandles(deadline)).length > 0;
  }

  /** The overview takes no taps while it slides in. */
  async #look(deadline: Deadline): Promise<Screenful> {
    const [first] = await this.#cardHandles(deadline);
    const place = first && (await stillBox(this.wda, first, deadline));
    const cards: Screenful["cards"] = [];
    for (const handle of await this.#cardHandles(deadline)) {
      // A card whose title has just changed is another element to the runner.
      const title = await this.wda.elementLabel(handle, deadline).catch(ignoring("stale_ref"));
      if (title !== undefined) cards.push({ handle, title });
    }
    return { cards, signature: JSON.stringify([place, cards.map(({ title }) => title)]) };
  }

  /** Gives `undefined` at the end of the overview. */
  async #scroll(way: "up" | "down", from: Screenful, deadline: Deadline): Promise<Screenful | undefined> {
    const { width, height } = await this.wda.windowSize(deadline);
    const at = (part: number): Point => ({ x: width / 2, y: height * (way === "up" ? part : 1 - part) });
    await this.wda.pan(at(0.3), at(0.7), deadline);
    const shown = await this.#look(deadline);
    return shown.signature === from.signature ? undefined : shown;
  }
}

function unknownLayout(missing: string): AtlError {
  return new AtlError(
    "device_error",
    `ATL could not find ${missing} in Safari's interface.`,
    "Look with `observe` on the native port: a sheet or tip may cover it. You can work Safari's tabs from there too.",
  );
}
