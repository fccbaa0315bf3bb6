import { randomUUID } from "node:crypto";
import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import { askPage } from "./ask-page.ts";
import type { ListedPage } from "./link/link.ts";
import { poll } from "./poll.ts";
import type { SafariProfile } from "./profile.ts";
import { glanceMs, resumeMs } from "./sight.ts";
import { couldShow, TabOverview } from "./tab-overview.ts";

const closeMs = 5000;
/** False until the page is blank. Each document is stopped once, since that would also cancel its leaving. */
const blank = `location.href === "about:blank" ||
  (document[Symbol.for("atl.leaving")] ??= (window.stop(), location.replace("about:blank"), false))`;
const wasReloaded = `performance.getEntriesByType("navigation")[0]?.type === "reload"`;

async function makeBlank(probe: PageProbe, deadline: Deadline): Promise<void> {
  await poll(closeMs, deadline, async () => (await askPage(probe, blank, resumeMs, deadline)) !== false);
}

/** For a tab that is about to close. While its page keeps reloading, its card has no steady title to be found by. */
export async function stopReloading(probe: PageProbe, deadline: Deadline): Promise<void> {
  if ((await askPage(probe, wasReloaded, glanceMs, deadline)) !== true) return;
  deadline.acting();
  await makeBlank(probe, deadline);
}

/** Closes the tab in front, and returns once Safari no longer lists it. */
export async function closeTab(
  tab: ListedPage,
  profile: SafariProfile,
  probe: PageProbe,
  deadline: Deadline,
): Promise<void> {
  deadline.acting();
  let outcome = await closeByScript(tab, profile, probe, deadline);
  if (outcome === "unmarked") {
    // A page that keeps reloading or retitling itself loses the mark, which a blank one keeps.
    await makeBlank(probe, deadline);
    outcome = await closeByScript(tab, profile, probe, deadline);
  }
  if (outcome !== "closing" || !(await goes(tab, profile, deadline)))
    await closeSilentTab(tab, profile, deadline);
}

/** WebKit lets a script close a popup, or a tab with one history entry. Any other gets a title of its own. */
async function closeByScript(
  tab: ListedPage,
  profile: SafariProfile,
  probe: PageProbe,
  deadline: Deadline,
): Promise<"closing" | "unmarked" | "silent"> {
  const mark = `ATL ${randomUUID()}`;
  const ask = (script: string): Promise<unknown> => askPage(probe, script, resumeMs, deadline);
  const answer = await ask(`window.close(), window.closed || (document.title = "${mark}")`);
  if (answer === true) return "closing";
  if (answer !== mark) return (await current(tab, profile, deadline)) ? "silent" : "closing";
  const fate = await poll(closeMs, deadline, async () => {
    if ((await current(tab, profile, deadline))?.title === mark) return "listed";
    return (await ask("document.title")) !== mark && "lost";
  });
  const isClosing = fate !== "lost" && (await closeCard((title) => title === mark, profile, deadline));
  return isClosing ? "closing" : "unmarked";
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

/** False if no card fits, or its title changes first. */
async function closeCard(
  fits: (title: string) => boolean,
  profile: SafariProfile,
  deadline: Deadline,
): Promise<boolean> {
  const overview = overviewOf(profile);
  const card = await overview.guessCard(fits, 0, deadline);
  const pressed = card && (await overview.closeCard(card, deadline).then(() => true, ignoring("stale_ref")));
  await overview.leave(deadline);
  return pressed === true;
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
