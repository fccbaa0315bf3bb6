import { z } from "zod";
import type { CallContext } from "../../../core/command.ts";
import type { Deadline } from "../../../core/deadline.ts";
import { AtlError, hasCode, ignoring } from "../../../core/errors.ts";
import { perOwner } from "../../../core/per-owner.ts";
import { locate } from "../../../core/screen/locate.ts";
import { pagingParams, partOf } from "../../../core/screen/paging.ts";
import { optionalTarget, targetParams } from "../../../core/screen/target.ts";
import { shorten } from "../../../core/screen/text.ts";
import { openableUrl, withoutUrlPasswords } from "../../../core/urls.ts";
import { pageText } from "../../content/page-text.ts";
import { callReader } from "../../content/reader.ts";
import type { BrowserPort } from "../../port.ts";
import type { WebScreen } from "../../screen/web-screen.ts";
import type { Session } from "../../tabs/session.ts";
import type { Tab } from "../../tabs/tab.ts";
import { defineCommand, definePortCommand } from "../define.ts";

const defaultChars = 16_000;
const maxEmptySearchChars = 500;
const maxDialogs = 10;
const maxAttempts = 10;
const helperTabOnIos = { ios: "Safari shows the page in a helper tab while it is read." };

const readingParams = pagingParams.extend({
  format: z.enum(["markdown", "text", "html"]).default("markdown").describe("The form of the content."),
});

const part = z.object({
  content: z.string(),
  cursor: z.string().optional().describe("Set when there is more; repeat the call with it."),
  remaining: z.number().optional().describe("How many characters follow."),
});

interface Reading<Facts = object> {
  text: string;
  /** What goes along with each part. */
  facts: Facts;
}

/** The text that is being read in parts, so that each part does not cost the whole page again. */
const unfinished = perOwner<Session, { subject?: string; reading?: Reading }>(() => ({}));

async function inParts<Facts extends object>(
  session: Session,
  subject: unknown[],
  { maxChars = defaultChars, cursor }: z.output<typeof pagingParams>,
  read: () => Promise<Reading<Facts>>,
): Promise<z.input<typeof part> & Facts> {
  const kept = unfinished(session);
  const key = JSON.stringify(subject);
  const earlier = cursor !== undefined && kept.subject === key ? kept.reading : undefined;
  const reading = (earlier as Reading<Facts> | undefined) ?? (await read());
  const { text, ...more } = partOf(reading.text, maxChars, cursor);
  Object.assign(kept, { subject: key, reading: more.cursor === undefined ? undefined : reading });
  return { ...reading.facts, content: text, ...(more.cursor && more) };
}

/** Reads again if the page navigates or redraws the element in the middle. */
async function steadily<T>(tab: Tab, deadline: Deadline, read: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (!hasCode(error, "stale_ref") || attempt === maxAttempts) throw error;
      await tab.settled(deadline);
    }
  }
}

/** Loads a URL in a tab that no caller sees, and lets its scripts finish drawing it. */
function inBackground<T>(
  { port, deadline }: CallContext<BrowserPort>,
  session: Session,
  url: URL,
  read: (screen: WebScreen) => Promise<T>,
): Promise<T> {
  async function load(tab: Tab): Promise<T> {
    const screen = port.screenOf(tab);
    await screen.perform(() => tab.navigate(url, deadline), deadline);
    if (tab.activity.downloads > 0) {
      const download = tab.activity.lastDownload?.path;
      throw new AtlError("unsupported", "The URL is a download, not a page.", "Read the file.", { download });
    }
    for (let dialogs = 0; ; dialogs++) {
      try {
        await tab.settled(deadline);
        return await steadily(tab, deadline, () => read(screen));
      } catch (error) {
        if (!hasCode(error, "dialog_open")) throw error;
        if (dialogs === maxDialogs)
          throw new AtlError("unreadable_screen", "The page keeps opening dialogs.", "Open it with `goto`.");
        // Nobody else could answer a dialog in this tab.
        await screen.answerDialog({ accept: false }, deadline).catch(ignoring("not_found"));
      }
    }
  }
  return session.withHelperTab(deadline, load);
}

export const content = defineCommand({
  summary: "Read the page, or one element, as Markdown, text or HTML.",
  params: readingParams.extend(targetParams.shape),
  result: part,
  positional: ["target"],
  example: { selector: "body", maxChars: 4000 },
  readOnly: true,
  async run(context, params) {
    const { screen, deadline } = context;
    const { id, session, navigation } = screen.tab;
    const target = optionalTarget(params);
    return inParts(session, [id, navigation.documents, params.format, target], params, async () => {
      const text = await steadily(screen.tab, deadline, async () =>
        pageText(screen, target && (await locate(context, target)).ref, params.format, deadline),
      );
      return { text, facts: {} };
    });
  },
});

export const readURL = definePortCommand({
  summary: "Read a URL as Markdown in a background tab, with the session's cookies.",
  params: readingParams.extend({ url: z.string().describe("As in an address bar.") }),
  result: part.extend({ url: z.string(), title: z.string(), status: z.number().nullable() }),
  positional: ["url"],
  example: { url: "https://example.com" },
  readOnly: true,
  support: helperTabOnIos,
  async run(context, params) {
    const { port, hub, address, deadline } = context;
    const url = openableUrl(params.url, hub.settings);
    const session = await port.session(address.session, deadline);
    return inParts(session, [url, params.format], params, () =>
      inBackground(context, session, url, async (screen) => {
        const { tab } = screen;
        const text = await pageText(screen, undefined, params.format, deadline);
        const title = String(await tab.evaluate("document.title", deadline));
        return {
          text,
          facts: { url: withoutUrlPasswords(tab.url), title, status: tab.navigation.status ?? null },
        };
      }),
    );
  },
});

export const search = definePortCommand({
  summary: "Search the web in a background tab, with the engine that `--search-url` names.",
  params: z.object({
    query: z.string().trim().min(1).max(2000).describe("The words to search for."),
    limit: z.number().int().min(1).max(100).default(10).describe("The most results."),
  }),
  result: z.object({
    results: z.array(z.object({ title: z.string(), url: z.string(), snippet: z.string() })),
    text: z.string().optional().describe("What the engine's page says, when it has no results."),
  }),
  positional: ["query"],
  example: { query: "green tea brewing time" },
  readOnly: true,
  support: helperTabOnIos,
  async run(context, { query, limit }) {
    const { port, hub, address, deadline } = context;
    const typed = hub.settings.searchUrl.replaceAll("{query}", () =>
      encodeURIComponent(query.toWellFormed()),
    );
    const url = openableUrl(typed, hub.settings);
    return inBackground(context, await port.session(address.session, deadline), url, async (screen) => {
      const { status = 200 } = screen.tab.navigation;
      const results = status === 200 ? await callReader(screen.tab, "searchResults", [limit], deadline) : [];
      if (results.length > 0) return { results };
      const text = shorten(await pageText(screen, undefined, "text", deadline), maxEmptySearchChars);
      if (status === 200) return { results, text };
      // DuckDuckGo answers 202 with a puzzle when it suspects a program.
      const hint = "Try again later, or start ATL with another --search-url.";
      throw new AtlError("request_failed", `${url.hostname} answered ${status}, with no results.`, hint, {
        text,
      });
    });
  },
});
