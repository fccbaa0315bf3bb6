import { z } from "zod";
import { AtlError } from "../../../core/errors.ts";
import { isHttpUrl } from "../../../core/urls.ts";
import { callReader } from "../../content/reader.ts";
import { networkOf } from "../../devtools/devtools.ts";
import type { Tab } from "../../tabs/tab.ts";
import { defineCommand } from "../define.ts";
import { bodyParam, encodeBody, headersParam, methodParam } from "./http-params.ts";

const refusedHeaders = ["cookie", "authorization", "origin", "referer"];

function otherOrigin(what: string, { origin }: URL): AtlError {
  return new AtlError(
    "forbidden",
    `${what} leaves the page's origin, ${origin}.`,
    "Open that origin with `goto` first, or use `readURL`.",
  );
}

function refusedHeader(name: string): AtlError {
  return new AtlError(
    "forbidden",
    `fetch does not send a caller's ${name} header.`,
    "Leave it out: the browser adds the page's own.",
  );
}

/** The page is told only that the load failed; the network log knows why. */
function failureOf(tab: Tab, url: URL, pageMessage: string): AtlError {
  const logged = networkOf(tab).entries.findLast(({ type }) => type === "fetch");
  const cause = logged?.error ?? pageMessage;
  if (/cross-origin redirect|unsafe attempt|same-origin/i.test(cause)) return otherOrigin("A redirect", url);
  return new AtlError(
    "request_failed",
    `The request failed: ${cause}`,
    "`console` and `network` may say more.",
  );
}

export const fetchInPage = defineCommand({
  summary: "Make a same-origin request from inside the page, with the page's cookies.",
  params: z.object({
    url: z.string().max(65_536).describe("A URL of the page's origin; it may be relative."),
    method: methodParam.default("GET").describe("The HTTP method."),
    headers: headersParam.describe(
      "Any but Cookie, Authorization, Origin, Referer and those that browsers reserve.",
    ),
    body: bodyParam,
    maxBytes: z
      .number()
      .int()
      .min(1)
      .max(32_000_000)
      .default(1_000_000)
      .describe("Where to cut the response's body."),
  }),
  result: z.object({
    url: z.string().describe("After redirects."),
    status: z.number(),
    headers: z.record(z.string(), z.string()),
    body: z.string(),
    base64: z.boolean().optional().describe("The body is not text, and comes in Base64."),
    truncated: z.boolean().optional().describe("The body goes on past `maxBytes`."),
  }),
  positional: ["url"],
  example: { url: "/api/cart", method: "POST", body: { item: 7 } },
  secret: ["headers", "body"],
  // A slow server must not hold up the tab's other commands.
  queued: false,
  async run({ screen: { tab }, deadline }, { url: given, method, headers, body, maxBytes }) {
    const refused = refusedHeaders.find((name) => name in headers);
    if (refused) throw refusedHeader(refused);
    if (!isHttpUrl(tab.url))
      throw new AtlError(
        "forbidden",
        "This page has no origin to request from.",
        "Open an http or https page first.",
      );
    if (!URL.canParse(given, tab.url))
      throw new AtlError("bad_request", "The URL is not valid.", "Give a path, such as /api/cart.");
    const [url, page] = [new URL(given, tab.url), new URL(tab.url)];
    if (url.origin !== page.origin || !isHttpUrl(url.href)) throw otherOrigin("The URL", page);
    if (url.username || url.password) throw refusedHeader("authorization");
    const { text, type } = encodeBody(body);
    const request = {
      url: url.href,
      method,
      body: text,
      headers: { ...(type && { "content-type": type }), ...headers },
    };
    if (method !== "GET" && method !== "HEAD") deadline.acting();
    const outcome = await callReader(
      tab,
      "request",
      [request, maxBytes, Math.ceil(deadline.remainingMs) + 1000],
      deadline,
    );
    if ("reserved" in outcome) throw refusedHeader(outcome.reserved);
    if ("invalid" in outcome)
      throw new AtlError(
        "bad_request",
        `The request is not valid: ${outcome.invalid}`,
        "Check `method` and `body`.",
      );
    if ("failed" in outcome) throw failureOf(tab, page, outcome.failed);
    return outcome;
  },
});
