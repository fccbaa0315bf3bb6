import { z } from "zod";
import { nothing, type ScreenContext } from "../../../core/command.ts";
import type { Deadline } from "../../../core/deadline.ts";
import { ignoring } from "../../../core/errors.ts";
import { actionParams } from "../../../core/screen/action.ts";
import { forgetShown, showScreen } from "../../../core/screen/show.ts";
import { tidy } from "../../../core/screen/text.ts";
import { openableUrl, withoutUrlPasswords } from "../../../core/urls.ts";
import type { BrowserPort } from "../../port.ts";
import type { WebScreen } from "../../screen/web-screen.ts";
import type { Destination } from "../../tabs/navigator.ts";
import type { Tab } from "../../tabs/tab.ts";
import { defineCommand } from "../define.ts";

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
async function whereIs(tab: Tab, deadline: Deadline): Promise<{ url: string; title: string }> {
  const asked = await tab
    .evaluate("`${location.href}\\n${document.title}`", deadline)
    .catch(ignoring("dialog_open", "stale_ref"));
  const [, url = tab.url, title = tab.title] = /^(.*?)\n(.*)$/s.exec(String(asked)) ?? [];
  return { url: withoutUrlPasswords(url), title };
}

/** Runs a navigation or a wait for one, and says where it ended. */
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
  const outline = changes ? await showScreen(screen, deadline) : undefined;
  const place = await whereIs(tab, deadline);
  const notes = tab.takeNotes().map(tidy);
  return {
    ...place,
    status: tab.navigation.status ?? null,
    outline,
    download: tab.activity.downloads > downloads ? tab.activity.lastDownload?.path : undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}

function go(
  { screen, deadline }: ScreenContext<BrowserPort>,
  to: Destination,
  changes: boolean,
): Promise<z.input<typeof arrival>> {
  return arrive(screen, changes, deadline, () => screen.tab.navigate(to, deadline));
}

export const goto = defineCommand({
  summary: "Open a URL, wait for it to load, and show the screen.",
  params: reporting.extend({ url: z.string().describe("As in an address bar: the scheme may be left out.") }),
  result: arrival,
  positional: ["url"],
  example: { url: "https://example.com" },
  support: {
    ios: "The page navigates by script, so data: and file: URLs do not open, and downloads are not saved.",
  },
  run: (context, { url, changes }) => go(context, openableUrl(url, context.hub.settings), changes),
});

export const reload = defineCommand({
  summary: "Load the page again.",
  params: reporting,
  result: arrival,
  run: (context, { changes }) => go(context, "reload", changes),
});

export const goBack = defineCommand({
  summary: "Go back one step in the tab's history.",
  params: reporting,
  result: arrival,
  run: (context, { changes }) => go(context, "back", changes),
});

export const goForward = defineCommand({
  summary: "Go forward one step in the tab's history.",
  params: reporting,
  result: arrival,
  run: (context, { changes }) => go(context, "forward", changes),
});

export const waitForNavigation = defineCommand({
  summary: "Wait for the navigation that the last action led to, even if it is over, or else for the next.",
  params: nothing,
  result: arrival.omit({ outline: true, download: true, notes: true }),
  readOnly: true,
  queued: false,
  async run({ screen: { tab }, deadline }) {
    await tab.arrived(deadline);
    return { ...(await whereIs(tab, deadline)), status: tab.navigation.status ?? null };
  },
});

export const getURL = defineCommand({
  summary: "Give the page's URL.",
  params: nothing,
  result: arrival.pick({ url: true }),
  readOnly: true,
  run: async ({ screen, deadline }) => ({ url: (await whereIs(screen.tab, deadline)).url }),
});

export const getTitle = defineCommand({
  summary: "Give the page's title.",
  params: nothing,
  result: arrival.pick({ title: true }),
  readOnly: true,
  run: async ({ screen, deadline }) => ({ title: (await whereIs(screen.tab, deadline)).title }),
});
