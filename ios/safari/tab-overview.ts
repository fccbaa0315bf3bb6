import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { Point } from "../../core/screen/model.ts";
import type { WdaClient } from "../wda/client.ts";
import { askPage } from "./ask-page.ts";
import type { ListedPage } from "./link/link.ts";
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

type Fits = (cardTitle: string) => boolean;

interface Card {
  handle: string;
  title: string;
}

interface Screenful {
  /** The last comes first. */
  cards: Card[];
  /** Equal for two looks at the same part of the overview. */
  signature: string;
}

/** A tab with no title has a card with words of Safari's choosing. `tabs` are all of Safari's. */
export function couldShow(tab: ListedPage, tabs: ListedPage[]): Fits {
  const isTaken = (cardTitle: string): boolean =>
    tabs.some(({ title }) => title !== "" && title === cardTitle);
  if (tab.title === "") return (cardTitle) => !isTaken(cardTitle);
  // A pinned tab's card says so after the title, in the phone's language.
  return (cardTitle) =>
    cardTitle === tab.title || (cardTitle.startsWith(`${tab.title}, `) && !isTaken(cardTitle));
}

function fitting(cards: Card[], fits: Fits): string[] {
  return cards.filter(({ title }) => fits(title)).map(({ handle }) => handle);
}

/** The cards that a scroll of less than a screenful brought into view. Among equal titles, some may count twice. */
function newcomers(before: Card[], now: Card[]): Card[] {
  for (let repeated = 1; repeated <= before.length; repeated++)
    if (before.slice(-repeated).every(({ title }, at) => title === now[at]?.title))
      return now.slice(repeated);
  return now;
}

/** Safari's tab overview, worked through the runner. Safari must be in front. */
export class TabOverview {
  constructor(
    private readonly wda: WdaClient,
    private readonly profile: SafariProfile,
  ) {}

  /** Like `findCard`, but takes a card that is in view, if Safari's listed tabs could all be. */
  async guessCard(fits: Fits, nth: number, deadline: Deadline): Promise<string | undefined> {
    const shown = await this.#open(deadline);
    const nearby = shown.cards.length >= this.profile.tabs().length && fitting(shown.cards, fits)[nth];
    return nearby || this.#search(shown, fits, nth, deadline);
  }

  /**
   * Opens the overview, and leaves it at the `nth` card whose title fits. They count from the last:
   * the first may be those of old tabs that Safari has not loaded, and so does not list.
   */
  async findCard(fits: Fits, nth: number, deadline: Deadline): Promise<string | undefined> {
    return this.#search(await this.#open(deadline), fits, nth, deadline);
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

  async #search(start: Screenful, fits: Fits, nth: number, deadline: Deadline): Promise<string | undefined> {
    let shown = start;
    for (let scrolls = 0; scrolls < maxScrolls; scrolls++) {
      const below = await this.#scroll("down", shown, deadline);
      if (!below) break;
      shown = below;
    }
    const handles = fitting(shown.cards, fits);
    for (let scrolls = 0; handles.length <= nth && scrolls < maxScrolls; scrolls++) {
      const above = await this.#scroll("up", shown, deadline);
      if (!above) break;
      handles.push(...fitting(newcomers(shown.cards, above.cards), fits));
      shown = above;
    }
    return handles[nth];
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
    const cards: Card[] = [];
    for (const handle of await this.#cardHandles(deadline)) {
      // A card whose title has just changed is another element to the runner.
      const title = await this.wda.elementLabel(handle, deadline).catch(ignoring("stale_ref"));
      if (title !== undefined) cards.unshift({ handle, title });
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
