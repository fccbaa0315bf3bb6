import { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode } from "../../core/errors.ts";
import { safariBundleId } from "../../native-server/device.ts";
import type { Phone } from "../phone.ts";
import { serveLandingPage, type LandingPage } from "./landing-page.ts";
import { pageGone, type InspectorLink, type ListedPage } from "./link/link.ts";
import { poll } from "./poll.ts";

/** Safari's first start on a simulator that has just booted is slow. */
const tabWaitMs = 120_000;
const blankWaitMs = 5000;
/** For a tab that is unlikely to come, or no longer wanted. */
const graceMs = 3000;

/** Opens a blank tab in front, starting Safari if need be. After a failure, it takes a little longer than `deadline`. */
export async function openBlankTab(
  phone: Phone,
  link: InspectorLink,
  deadline: Deadline,
): Promise<ListedPage> {
  // A Safari that has only just quit is heard of now, and not taken for the one that opens the tab.
  await link.refresh(deadline);
  const landing = await serveLandingPage();
  let quitAt = Infinity;
  const onQuit = (bundleId: string): void => {
    if (bundleId === safariBundleId) quitAt = performance.now();
  };
  link.on("quit", onQuit);

  const whenListed = (ms: number, matches: (page: ListedPage) => boolean): Promise<ListedPage | undefined> =>
    poll(ms, deadline, async () => {
      await link.refresh(deadline);
      const page = link.pages().find(matches);
      // If Safari quit before it had the URL, iOS starts it again.
      if (page || performance.now() < quitAt + graceMs) return page;
      throw new AtlError(
        "app_crashed",
        "Safari quit while it was opening a tab.",
        "The next command starts it again.",
      );
    });
  try {
    await (phone.simulator ?? phone.wda).openUrl(landing.url, deadline);
    const tab = await whenListed(tabWaitMs, (page) => page.url === landing.url && page.title !== "");
    if (!tab) {
      throw new AtlError(
        "device_error",
        "Safari opened no tab that can be inspected.",
        "Turn on Web Inspector in the phone's Settings, under Apps > Safari > Advanced.",
      );
    }
    void landing.dismiss();
    // The title goes only once the blank page has committed.
    await whenListed(blankWaitMs, (page) => page.id === tab.id && page.title !== tab.title);
    const blank = link.pages().find(({ id }) => id === tab.id);
    if (!blank) throw pageGone();
    return blank;
  } catch (error) {
    if (!hasCode(error, "app_crashed")) await letArrive(landing, link);
    throw error;
  } finally {
    link.off("quit", onQuit);
    landing.close();
  }
}

/** A URL cannot be taken back. Its tab must not take the screen, or fail to load, under the next command. */
async function letArrive(landing: LandingPage, link: InspectorLink): Promise<void> {
  const deadline = new Deadline(graceMs);
  await deadline
    .race(landing.dismiss())
    .then(() => link.refresh(deadline))
    .catch(() => undefined);
  deadline.release();
}
