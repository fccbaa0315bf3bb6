import { randomUUID } from "node:crypto";
import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { askPage } from "./ask-page.ts";
import type { SafariPage } from "./page.ts";
import { poll } from "./poll.ts";
import type { SafariProfile } from "./profile.ts";
import { SafariControls } from "./safari-controls.ts";

const closeMs = 5000;

/** Returns once Safari no longer lists the tab. */
export async function closeTab(
  page: SafariPage,
  profile: SafariProfile,
  probe: PageProbe,
  deadline: Deadline,
): Promise<void> {
  const isGone = async (): Promise<boolean> => {
    await profile.refresh(deadline);
    return !profile.pages().includes(page);
  };
  await page.wake(probe, deadline);
  deadline.acting();
  // WebKit lets a script close a popup, or a tab with one history entry. Any other gets a title of its own.
  const mark = `ATL ${randomUUID()}`;
  const script = `window.close(), window.closed || void (document.title = "${mark}") || "marked"`;
  const outcome = await askPage(probe, script, closeMs / 2, deadline);
  if (outcome !== true && !(await isGone())) {
    await closeCard(outcome === "marked" ? mark : onlyTitle(page, profile), profile, deadline);
  }
  if (await poll(closeMs, deadline, isGone)) return;
  throw new AtlError("device_error", "Safari did not close the tab.", "Close it on the native port.");
}

function onlyTitle({ title }: SafariPage, profile: SafariProfile): string {
  if (title !== "" && profile.tabs().filter((tab) => tab.title === title).length === 1) return title;
  throw new AtlError(
    "device_error",
    "The tab does not answer, and its title does not tell it from others in Safari's tab overview.",
    "Answer its dialog or `reload` it, then close it again.",
  );
}

async function closeCard(title: string, profile: SafariProfile, deadline: Deadline): Promise<void> {
  const controls = new SafariControls(profile.requirePhone("Closing a tab that has a history").wda);
  const card = await controls.findCard((cards) => cards.find((found) => found.title === title), deadline);
  if (card) await controls.closeCard(card, deadline);
  await controls.leaveOverview(deadline);
}
