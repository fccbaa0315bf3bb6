import { randomUUID } from "node:crypto";
import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { askPage } from "./ask-page.ts";
import { couldShow, resumeMs } from "./foreground.ts";
import type { ListedPage } from "./link/link.ts";
import { poll } from "./poll.ts";
import type { SafariProfile } from "./profile.ts";
import { TabOverview } from "./tab-overview.ts";

const closeMs = 5000;

/** Closes the tab in front, and returns once Safari no longer lists it. */
export async function closeTab(
  tab: ListedPage,
  profile: SafariProfile,
  probe: PageProbe,
  deadline: Deadline,
): Promise<void> {
  deadline.acting();
  // WebKit lets a script close a popup, or a tab with one history entry. Any other gets a title of its own.
  const mark = `ATL ${randomUUID()}`;
  const script = `window.close(), window.closed || (document.title = "${mark}")`;
  const outcome = await askPage(probe, script, resumeMs, deadline);
  if (outcome === mark) {
    await poll(closeMs, deadline, async () => (await current(tab, profile, deadline))?.title === mark);
    await closeCard((title) => title === mark, profile, deadline);
  } else if (outcome !== true && (await current(tab, profile, deadline))) {
    return closeSilentTab(tab, profile, deadline);
  }
  // A page that keeps reloading loses both the call and the title.
  if (!(await goes(tab, profile, deadline))) await closeSilentTab(tab, profile, deadline);
}

/** For a tab that runs no script. Its card is closed only if no other card could be its own. */
export async function closeSilentTab(
  tab: ListedPage,
  profile: SafariProfile,
  deadline: Deadline,
): Promise<void> {
  const fits = couldShow((await current(tab, profile, deadline)) ?? tab, profile.tabs());
  const overview = overviewOf(profile);
  if (await overview.findCard(fits, 1, deadline)) {
    await overview.leave(deadline);
    throw new AtlError(
      "device_error",
      "The tab does not answer, and its title does not tell it from others in Safari's tab overview.",
      "Answer its dialog and close it again, or close it on the native port.",
    );
  }
  await closeCard(fits, profile, deadline);
  if (!(await goes(tab, profile, deadline)))
    throw new AtlError("device_error", "Safari did not close the tab.", "Close it on the native port.");
}

function overviewOf(profile: SafariProfile): TabOverview {
  return new TabOverview(profile.requirePhone("Closing a tab that has a history").wda, profile);
}

async function closeCard(
  fits: (title: string) => boolean,
  profile: SafariProfile,
  deadline: Deadline,
): Promise<void> {
  const overview = overviewOf(profile);
  const card = await overview.findCard(fits, 0, deadline);
  if (card) await overview.closeCard(card, deadline);
  await overview.leave(deadline);
}

async function current(
  { id }: ListedPage,
  profile: SafariProfile,
  deadline: Deadline,
): Promise<ListedPage | undefined> {
  await profile.refresh(deadline);
  return profile.tabs().find((tab) => tab.id === id);
}

async function goes(tab: ListedPage, profile: SafariProfile, deadline: Deadline): Promise<boolean> {
  return Boolean(await poll(closeMs, deadline, async () => !(await current(tab, profile, deadline))));
}
