import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { Phone } from "../phone.ts";
import { askPage } from "./ask-page.ts";
import type { ListedPage } from "./link/link.ts";
import { poll } from "./poll.ts";
import { SafariControls, type Card } from "./safari-controls.ts";

/** A page that takes longer is suspended, blocked by a dialog, or busy. */
export const glanceMs = 400;
/** For a suspended page to run again. */
const resumeMs = 3000;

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
  return (await poll(resumeMs / 3, deadline, shown)) ? "visible" : "hidden";
}

/** Needs no runner on a simulator, so it works while the runner builds. */
export async function activateApp(phone: Phone, bundleId: string, deadline: Deadline): Promise<void> {
  if (phone.simulator && !phone.runnerReady) await phone.simulator.launch(bundleId, deadline);
  else await phone.wda.launchApp(bundleId, {}, deadline);
}

/**
 * Switches Safari to a tab. A card gives only a title, so each that could be the tab's is opened in turn
 * until the page says that it is visible. `tabs` are all of Safari's, oldest first.
 */
export async function switchToTab(
  phone: Phone,
  tab: ListedPage,
  tabs: ListedPage[],
  probe: PageProbe,
  deadline: Deadline,
): Promise<void> {
  const controls = new SafariControls(phone.wda);
  const namesakes = tabs.filter(({ title }) => title === tab.title);
  const rank = namesakes.findIndex(({ id }) => id === tab.id);
  const isUntitled = (card: Card): boolean => !tabs.some(({ title }) => title === card.title);
  const couldBe = (card: Card): boolean => (tab.title === "" ? isUntitled(card) : card.title === tab.title);

  const tried = new Set<number>();
  for (;;) {
    // Cards are counted from the top of the overview only when those in view have all been tried.
    const seen: string[] = [];
    const card = await controls.findCard((cards) => {
      const candidates = cards.filter(couldBe);
      seen.push(...candidates.map(({ handle }) => handle).filter((handle) => !seen.includes(handle)));
      const index = [rank, ...seen.keys()].find(
        (at) => !tried.has(at) && candidates.some(({ handle }) => handle === seen[at]),
      );
      if (index === undefined) return undefined;
      tried.add(index);
      return candidates.find(({ handle }) => handle === seen[index]);
    }, deadline);
    if (!card) break;
    await controls.openCard(card, deadline);
    const sight = await sightAfterSwitch(probe, deadline);
    if (sight === "visible") return;
    // A page that is hung, or shows a dialog, cannot say that it is in front.
    if (sight === "silent" && (namesakes.length === 1 || (await phone.wda.alert(deadline)))) return;
  }
  await controls.leaveOverview(deadline);
  throw new AtlError(
    "device_error",
    "ATL could not find this tab in Safari's tab overview.",
    "It may be in another tab group: switch to that on the native port, or open the page again with `openTab`.",
  );
}
