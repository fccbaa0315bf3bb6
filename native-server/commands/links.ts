import { z } from "zod";
import type { CallContext } from "../../core/command.ts";
import { openableUrl } from "../../core/urls.ts";
import { safariBundleId } from "../device.ts";
import type { NativePort } from "../port.ts";
import { defineAction } from "./define.ts";

interface ListedTab {
  tabId: string;
  url: string;
  active: boolean;
}

/** Safari lists a tab some time after it has come to the front. */
const tabWaitMs = 5000;
const tabPollMs = 100;

async function safariTabs({ call, address }: CallContext): Promise<ListedTab[] | undefined> {
  const reply = await call("browser", "listTabs", { session: address.session });
  return reply.success ? (reply.result.tabs as ListedTab[]) : undefined;
}

/** Safari opens a new tab, or else reuses one. */
async function tabThatTook(
  context: CallContext,
  url: string,
  before: ListedTab[],
): Promise<ListedTab | undefined> {
  const { deadline } = context;
  const endsAt = performance.now() + Math.min(tabWaitMs, deadline.remainingMs / 2);
  const earlier = new Map(before.map((tab) => [tab.tabId, tab.url]));
  for (;;) {
    const tabs = (await safariTabs(context)) ?? [];
    const opened = tabs.filter((tab) => earlier.get(tab.tabId) !== tab.url);
    // When the link started Safari, the tabs that it restored are new too.
    const taken = opened.findLast((tab) => tab.url === url);
    if (taken) return taken;
    if (performance.now() > endsAt || (before.length > 0 && opened.length === 1))
      return opened.at(-1) ?? tabs.findLast((tab) => tab.url === url);
    await deadline.pause(tabPollMs);
  }
}

const opening = defineAction({
  summary: "Open a deep link or a web URL, as a tap on a link in another app would.",
  params: z.object({ url: z.string().min(1).max(100_000).describe("Such as `myapp://orders/7`.") }),
  result: z.object({
    bundleId: z.string().describe("The app now in front."),
    tabId: z
      .string()
      .optional()
      .describe("If Safari took the URL: its tab, which the browser port now follows."),
  }),
  positional: ["url"],
  example: { url: "https://example.com/" },
  async run({ port, screen, deadline, hub, act }, params) {
    const { runner } = screen.device;
    const { href } = openableUrl(params.url, hub.settings);
    await act(() => screen.watcher.disturb(() => runner.openUrl(href, deadline)));
    const bundleId = await runner.activeApp(deadline);
    port.mode = bundleId === safariBundleId && port.sharesPhoneWithBrowser ? "browser" : "native";
    return { bundleId };
  },
});

export const openURL: typeof opening = {
  ...opening,
  // The tabs are looked at outside the screen's queue, which Safari shares.
  async run(context, params) {
    const { href, protocol } = openableUrl(params.url, context.hub.settings);
    const mayLandInTab = (context.port as NativePort).sharesPhoneWithBrowser && /^https?:$/.test(protocol);
    const before = mayLandInTab ? await safariTabs(context) : undefined;
    const result = await opening.run(context, params);
    const tab =
      before && result.bundleId === safariBundleId ? await tabThatTook(context, href, before) : undefined;
    if (tab && !tab.active) await context.call("browser", "focusTab", { tabId: tab.tabId });
    return { ...result, tabId: tab?.tabId };
  },
};
