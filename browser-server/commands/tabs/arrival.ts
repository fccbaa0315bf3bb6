import { z } from "zod";
import type { Deadline } from "../../../core/deadline.ts";
import { ignoring } from "../../../core/errors.ts";
import { actionParams } from "../../../core/screen/action.ts";
import { forgetShown, showScreen } from "../../../core/screen/show.ts";
import { tidy } from "../../../core/screen/text.ts";
import type { WebScreen } from "../../screen/web-screen.ts";
import type { Tab } from "../../tabs/tab.ts";

/** How often a page may move on while it is being read, before it is taken as it is. */
const mostLooks = 3;
const longestRefreshMs = 500;
const refreshesAtOnce = String.raw`/^\s*0\s*[;,]/.test(document.querySelector("meta[http-equiv=refresh i]")?.content)`;

export const reporting = actionParams.pick({ changes: true });

export const arrival = z.object({
  url: z.string(),
  title: z.string(),
  status: z.number().nullable().describe("The HTTP status, where the page has one."),
  outline: z.string().optional().describe("What is on the screen now."),
  download: z.string().optional().describe("Where the file was saved, if the URL was a download."),
  notes: z.array(z.string()).optional().describe("What else happened, such as an error or a new tab."),
});

/** From the page itself, as the device's listing may lag; from the listing if the page cannot answer. */
export async function whereIs(tab: Tab, deadline: Deadline): Promise<{ url: string; title: string }> {
  const asked = await tab
    .evaluate("`${location.href}\\n${document.title}`", deadline)
    .catch(ignoring("dialog_open", "stale_ref"));
  const [, url = tab.url, title = tab.title] = /^(.*?)\n(.*)$/s.exec(String(asked)) ?? [];
  tab.title = title;
  return { url: tab.session.hub.passwords.hideInUrl(url), title };
}

/** Reads the page. One that redirects once it has loaded is followed, so that all of the reply is about one page. */
async function look(
  screen: WebScreen,
  changes: boolean,
  deadline: Deadline,
): Promise<{ url: string; title: string; outline?: string }> {
  const { tab } = screen;
  for (let looks = 1; ; looks++) {
    const { started } = tab.navigation;
    const movedOn = (): boolean => tab.navigation.started !== started;
    if (changes) await screen.awaitContent(deadline);
    const [outline, place, refreshes] = await Promise.all([
      changes ? showScreen(screen, deadline) : undefined,
      whereIs(tab, deadline),
      tab.evaluate(refreshesAtOnce, deadline).catch(ignoring("dialog_open", "stale_ref", "script_error")),
    ]);
    if (refreshes === true) await tab.until(movedOn, deadline, longestRefreshMs);
    if (!movedOn() || looks === mostLooks) return { ...place, outline };
    await tab.settled(deadline);
  }
}

/** Runs a navigation, and says where it ended. */
export async function arrive(
  screen: WebScreen,
  changes: boolean,
  deadline: Deadline,
  travel: () => Promise<void>,
): Promise<z.input<typeof arrival>> {
  const { tab } = screen;
  const { downloads } = tab.activity;
  forgetShown(screen);
  await travel();
  const { url, title, outline } = await look(screen, changes, deadline);
  const notes = tab.takeNotes().map((note) => tidy(tab.session.hub.passwords.hideIn(note)));
  return {
    url,
    title,
    status: tab.navigation.status ?? null,
    outline,
    download: tab.activity.downloads > downloads ? tab.activity.lastDownload?.path : undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}
