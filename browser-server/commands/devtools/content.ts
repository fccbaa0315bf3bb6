import { z } from "zod";
import { AtlError } from "../../../core/errors.ts";
import { locate } from "../../../core/screen/locate.ts";
import { pagingParams } from "../../../core/screen/paging.ts";
import { optionalTarget, targetParams } from "../../../core/screen/target.ts";
import { shorten } from "../../../core/screen/text.ts";
import { openableUrl } from "../../../core/urls.ts";
import { inBackground } from "../../content/background.ts";
import { pageText } from "../../content/page-text.ts";
import { inParts, part } from "../../content/parts.ts";
import { callReader } from "../../content/reader.ts";
import { steadily } from "../../content/steadily.ts";
import { defineCommand, definePortCommand } from "../define.ts";

const maxEmptySearchChars = 500;
const helperTabOnIos = { ios: "Safari shows the page in a helper tab while it is read." };

const readingParams = pagingParams.extend({
  format: z.enum(["markdown", "text", "html"]).default("markdown").describe("The form of the content."),
});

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
          facts: { url: hub.passwords.hideInUrl(tab.url), title, status: tab.navigation.status ?? null },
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
