import { z } from "zod";
import { nothing } from "../../../core/command.ts";
import type { Deadline } from "../../../core/deadline.ts";
import { AtlError } from "../../../core/errors.ts";
import { openableUrl } from "../../../core/urls.ts";
import { summaryOf } from "../../tabs/announce.ts";
import type { Session } from "../../tabs/session.ts";
import { defineCommand, definePortCommand } from "../define.ts";
import { arrival, arrive, reporting } from "./arrival.ts";

const contextChars = 1500;

const tabSummary = z.object({ tabId: z.string(), url: z.string(), title: z.string() });

const tabList = z.array(
  tabSummary.extend({
    active: z.boolean(),
    bundleId: z
      .string()
      .optional()
      .describe("The app, if this is its web view and not a tab of the browser."),
  }),
);

const chosenTab = z.string().max(200).describe("As `listTabs` gives it.");

async function listOf(session: Session, deadline: Deadline): Promise<z.input<typeof tabList>> {
  const tabs = await session.currentTabs(deadline);
  const { active } = session;
  return tabs.map((tab) => ({ ...summaryOf(tab), active: tab === active, bundleId: tab.page.bundleId }));
}

export const openTab = definePortCommand({
  summary: "Open a new tab, blank or at a URL.",
  params: reporting.extend({
    url: z.string().optional().describe("The page to load in it."),
    focus: z.boolean().default(true).describe("False leaves the active tab as it is."),
  }),
  result: arrival.extend({ tabId: z.string() }),
  positional: ["url"],
  example: { url: "https://example.com", focus: false },
  support: {
    ios: "Safari shows every new tab, whatever `focus` is. With only `--inspector-url` it is `unsupported`.",
  },
  async run({ port, hub, address, deadline }, { url: typed, focus, changes }) {
    const url = typed === undefined ? undefined : openableUrl(typed, hub.settings);
    const session = await port.session(address.session, deadline);
    const tab = await session.openTab({ focus }, deadline);
    if (!url) return { ...summaryOf(tab), status: null };
    const screen = port.screenOf(tab);
    const load = (): Promise<z.input<typeof arrival>> =>
      arrive(screen, changes && focus, deadline, () => tab.navigate(url, deadline));
    try {
      return { tabId: tab.id, ...(await screen.queue.run(deadline, load)) };
    } catch (error) {
      if (!(error instanceof AtlError)) throw error;
      if (!["navigation_failed", "forbidden"].includes(error.code)) throw error.with({ tabId: tab.id });
      await tab.close(deadline);
      throw error;
    }
  },
});

export const listTabs = definePortCommand({
  summary: "List the session's tabs.",
  params: nothing,
  result: z.object({ tabs: tabList }),
  readOnly: true,
  run: async ({ port, address, deadline }) => ({
    tabs: await listOf(await port.session(address.session, deadline), deadline),
  }),
});

export const focusTab = definePortCommand({
  summary: "Make a tab the active one of its session.",
  params: z.object({ tabId: chosenTab }),
  result: tabSummary,
  positional: ["tabId"],
  example: { tabId: "t2" },
  support: { ios: "It goes through Safari's tab overview, so it waits for the runner." },
  async run({ port, address, deadline }) {
    const tab = await port.tab(address, deadline);
    await tab.session.focus(tab, deadline);
    return summaryOf(tab);
  },
});

export const closeTab = definePortCommand({
  summary: "Close a tab, even a hung one. The tab that was active before it takes its place.",
  params: z.object({ tabId: chosenTab.optional() }),
  result: z.object({ closed: z.string().describe("The tab's id."), tabs: tabList }),
  positional: ["tabId"],
  support: { ios: "For an app's web view it is `unsupported`." },
  async run({ port, hub, address, agent, deadline }) {
    const tab = await port.tab(address, deadline);
    hub.locks.check(tab.id, agent);
    await tab.session.tellingLoss(tab.close(deadline));
    return { closed: tab.id, tabs: await listOf(tab.session, deadline) };
  },
});

const pageContext = z.object({
  url: z.string(),
  title: z.string(),
  scroll: z.object({ x: z.number(), y: z.number(), height: z.number() }),
  text: z.string().describe(`The first ${contextChars} characters that the page shows.`),
});

export const context = defineCommand({
  summary: "Say where things stand: the tab's URL, title, scroll position and first words, and all tabs.",
  params: nothing,
  result: pageContext.extend({ tabId: z.string(), session: z.string(), tabs: tabList }),
  readOnly: true,
  async run({ screen, deadline }) {
    const { tab } = screen;
    const { title, scroll = { x: 0, y: 0, height: 0 } } = await screen.read({ scope: "screen" }, deadline);
    const start = `(document.body?.innerText ?? "").trim().slice(0, ${contextChars})`;
    const text = String(await tab.evaluate(start, deadline));
    return {
      ...summaryOf(tab),
      title,
      scroll,
      text,
      session: tab.session.name,
      tabs: await listOf(tab.session, deadline),
    };
  },
});
