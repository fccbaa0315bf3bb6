import { z } from "zod";
import { nothing, type ScreenContext } from "../../../core/command.ts";
import { openableUrl } from "../../../core/urls.ts";
import type { BrowserPort } from "../../port.ts";
import type { Destination } from "../../tabs/navigator.ts";
import { defineCommand } from "../define.ts";
import { arrival, arrive, reporting, whereIs } from "./arrival.ts";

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
    ios: "A script in the page navigates, so `data:` and `file:` URLs are `unsupported`. Downloads are not saved.",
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
    await deadline.explaining(
      tab.arrived(deadline),
      "No navigation finished",
      "For a page that changes in place, use `waitFor`. Or allow more seconds with `timeout`.",
    );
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
