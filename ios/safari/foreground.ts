import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { Phone } from "../phone.ts";
import { askPage } from "./ask-page.ts";
import type { ListedPage } from "./link/link.ts";
import type { SafariPage } from "./page.ts";
import { poll } from "./poll.ts";
import { TabOverview } from "./tab-overview.ts";

/** A page that takes longer is suspended, blocked by a dialog, or busy. */
export const glanceMs = 400;
/** For a suspended page to run again. */
export const resumeMs = 2000;

export type Sight = "visible" | "hidden" | "silent";

export async function sightOf(probe: PageProbe, ms: number, deadline: Deadline): Promise<Sight> {
  const state = await askPage(probe, "document.visibilityState", ms, deadline);
  return state === undefined ? "silent" : state === "visible" ? "visible" : "hidden";
}

/** What the page says once it has had time to come forward. */
export async function sightAfterSwitch(probe: PageProbe, deadline: Deadline): Promise<Sight> {
  const first = await sightOf(probe, resumeMs, deadline);
  if (first !== "hidden") return first;
  const shown = async (): Promise<boolean> => (await sightOf(probe, glanceMs, deadline)) === "visible";
  return (await poll(resumeMs / 2, deadline, shown)) ? "visible" : "hidden";
}

/** Needs no runner on a simulator, so it works while the runner builds. */
export async function activateApp(phone: Phone, bundleId: string, deadline: Deadline): Promise<void> {
  if (phone.simulator && !phone.runnerReady) await phone.simulator.launch(bundleId, deadline);
  else await phone.wda.launchApp(bundleId, {}, deadline);
}

/** A tab with no title has a card with words of Safari's choosing. `tabs` are all of Safari's. */
export function couldShow(tab: ListedPage, tabs: ListedPage[]): (cardTitle: string) => boolean {
  const isTaken = (cardTitle: string): boolean =>
    tabs.some(({ title }) => title !== "" && title === cardTitle);
  if (tab.title === "") return (cardTitle) => !isTaken(cardTitle);
  // A pinned tab's card says so after the title, in the phone's language.
  return (cardTitle) =>
    cardTitle === tab.title || (cardTitle.startsWith(`${tab.title}, `) && !isTaken(cardTitle));
}

/**
 * Switches Safari to a tab. A card gives only a title, so each that could be the tab's is opened in turn
 * until the page says that it is visible.
 */
export async function switchToTab(
  phone: Phone,
  page: SafariPage,
  probe: PageProbe,
  deadline: Deadline,
): Promise<void> {
  const tabs = page.profile.tabs();
  const overview = new TabOverview(phone.wda, page.profile);
  const fits = couldShow(page.listed, tabs);
  const namesakes = inCardOrder(page.profile.pages()).filter(({ title }) => title === page.title);
  const likeliest = Math.max(0, namesakes.indexOf(page));
  const isVisible = async (asked: PageProbe | undefined): Promise<boolean> =>
    asked !== undefined && (await sightOf(asked, glanceMs, deadline)) === "visible";
  const isShownBy = async (card: string): Promise<boolean> => {
    await overview.openCard(card, deadline);
    if (await isVisible(probe)) return true;
    const others = namesakes.filter((other) => other !== page);
    if ((await Promise.all(others.map((other) => isVisible(other.probe)))).includes(true)) return false;
    const sight = await sightAfterSwitch(probe, deadline);
    // A page that is hung, or shows a dialog, cannot say that it is in front.
    if (sight === "silent") return others.length === 0 || (await phone.wda.alert(deadline)) !== undefined;
    return sight === "visible";
  };

  const guess = await overview.findCard(fits, likeliest, deadline);
  if (guess && (await isShownBy(guess))) return;
  for (let nth = 0; ; nth++) {
    if (nth === likeliest) continue;
    const card = await overview.findCard(fits, nth, deadline);
    if (!card) break;
    if (await isShownBy(card)) return;
  }
  await overview.leave(deadline);
  throw new AtlError(
    "device_error",
    "ATL could not find this tab in Safari's tab overview.",
    "It may be in another tab group: switch to that on the native port, or open the page again with `openTab`.",
  );
}

/** Safari puts a popup's card beside its opener's, and any other last. */
function inCardOrder(pages: SafariPage[]): SafariPage[] {
  const ordered: SafariPage[] = [];
  for (const page of pages.filter(({ bundleId }) => !bundleId)) {
    const opener = page.opener ? ordered.indexOf(page.opener) : -1;
    ordered.splice(opener < 0 ? ordered.length : opener + 1, 0, page);
  }
  return ordered;
}
