import { z } from "zod";
import { AtlError } from "../../../core/errors.ts";
import { pagingParams, partOf } from "../../../core/screen/paging.ts";
import { networkOf } from "../../devtools/devtools.ts";
import { harOf } from "../../devtools/har.ts";
import { isApiCall, type Exchange } from "../../devtools/network-log.ts";
import type { Body } from "../../devtools/protocol.ts";
import { urlFilter } from "../../devtools/url-pattern.ts";
import { exchangeSchema, hasFailed, redactedBody, viewOf } from "../../devtools/views.ts";
import { defineCommand } from "../define.ts";
import { logParams, logResult, readLog, redactorFor, redactParam, urlFilterParam } from "./reading.ts";

const defaultBodyChars = 20_000;
const maxHarBodyBytes = 32 * 1024 * 1024;

const types = "api document fetch xhr script stylesheet image font websocket eventsource beacon ping other";

const filterParams = z.object({
  url: urlFilterParam,
  method: z.string().optional().describe("Only this HTTP method."),
  type: z.enum(types.split(" ")).optional().describe("Only this kind; `api` is `fetch` and `xhr`."),
  status: z
    .union([z.number().int(), z.string().regex(/^[1-5](?:xx|\d\d)$/)])
    .optional()
    .describe("Only this status, or a class such as `4xx`."),
  failed: z.boolean().optional().describe("Only requests with an error or a status from 400 up."),
});

function exchangeTest(filter: z.output<typeof filterParams>): (exchange: Exchange) => boolean {
  const { method, type, status, failed } = filter;
  const urlMatches = urlFilter(filter.url);
  return (exchange) =>
    urlMatches(exchange.request.url) &&
    (method === undefined || exchange.request.method === method.toUpperCase()) &&
    (type === undefined || (type === "api" ? isApiCall(exchange) : exchange.type === type)) &&
    (status === undefined ||
      String(exchange.response?.status).startsWith(String(status).replace("xx", ""))) &&
    (failed === undefined || hasFailed(exchange) === failed);
}

export const network = defineCommand({
  summary: "List the tab's requests.",
  params: filterParams.extend(logParams.shape).extend({
    details: z.boolean().default(false).describe("Add the headers and the request's body."),
  }),
  result: logResult.extend({ entries: z.array(exchangeSchema) }),
  positional: ["url"],
  example: { type: "api", failed: true },
  readOnly: true,
  queued: false,
  async run({ screen, hub }, params) {
    const { entries, ...counts } = readLog(networkOf(screen.tab), params, exchangeTest(params));
    const hide = redactorFor(hub, params.redact);
    return { entries: entries.map((exchange) => viewOf(exchange, hide, params.details)), ...counts };
  },
});

function noBody({ id, error, durationMs, response }: Exchange): AtlError {
  const fail = (why: string, hint: string): AtlError =>
    new AtlError("not_found", `Request ${id} ${why}.`, hint);
  if (durationMs === undefined) return fail("has not finished", "Ask again when it has.");
  if (error !== undefined) return fail("failed, and has no body", "`network` gives its error.");
  if (String(response?.status).startsWith("3"))
    return fail("was redirected", "Ask for the request that followed it.");
  return fail(
    "has a body that the browser no longer holds",
    "Read it before the page navigates, or use `fetch`.",
  );
}

export const responseBody = defineCommand({
  summary: "Read one request's response body, with the headers of both.",
  params: pagingParams.extend({
    id: z.number().int().optional().describe("The request's id in `network`."),
    url: urlFilterParam.describe("In place of `id`: the newest request that matches this text or glob."),
    redact: redactParam,
  }),
  result: exchangeSchema.extend({
    body: z.string(),
    base64: z.boolean().optional().describe("The body is not text, and comes in Base64."),
    cursor: z.string().optional().describe("Set when there is more."),
  }),
  positional: ["url"],
  example: { url: "/api/cart" },
  readOnly: true,
  queued: false,
  async run({ screen, hub, deadline }, { id, url, redact, maxChars = defaultBodyChars, cursor }) {
    if (id === undefined && url === undefined)
      throw new AtlError(
        "bad_request",
        "responseBody needs `id` or `url`.",
        "List the requests with `network`.",
      );
    const log = networkOf(screen.tab);
    const matches = exchangeTest({ url });
    const exchange = log.entries.findLast((one) => one.id === (id ?? one.id) && matches(one));
    if (!exchange)
      throw new AtlError("not_found", "The log has no such request.", "List the requests with `network`.");
    const body = await log.bodyOf(exchange, deadline);
    if (!body) throw noBody(exchange);
    const hide = redactorFor(hub, redact);
    const part = partOf(redactedBody(exchange, body, hide), maxChars, cursor);
    const base64 = body.base64Encoded || undefined;
    return { ...viewOf(exchange, hide, true), body: part.text, base64, cursor: part.cursor };
  },
});

export const har = defineCommand({
  summary: "Export the tab's requests as HAR 1.2.",
  params: filterParams.extend({
    limit: z.number().int().min(1).optional().describe("The most entries, counted from the newest."),
    bodies: z.enum(["api", "all", "none"]).default("api").describe("Which responses carry their body."),
    path: z.string().min(1).optional().describe("Write the HAR to this file, in place of returning it."),
    redact: redactParam,
  }),
  result: z.object({
    log: z.looseObject({ version: z.string() }).optional(),
    path: z.string().optional(),
    count: z.number().optional().describe("How many entries the file has."),
  }),
  positional: ["path"],
  example: { path: "checkout.har" },
  readOnly: true,
  queued: false,
  async run({ screen, hub, files, deadline }, { limit = Infinity, bodies: wanted, path, redact, ...filter }) {
    const log = networkOf(screen.tab);
    const exchanges = log.entries.filter(exchangeTest(filter)).slice(-limit);
    const withBody = exchanges.filter((one) => wanted === "all" || (wanted === "api" && isApiCall(one)));
    if (withBody.reduce((sum, { size }) => sum + size, 0) > maxHarBodyBytes) {
      const hint = 'Narrow it with a filter, or pass bodies: "none".';
      throw new AtlError("too_large", `The bodies come to more than ${maxHarBodyBytes} bytes.`, hint);
    }
    const bodies = new Map<Exchange, Body | undefined>();
    await Promise.all(withBody.map(async (one) => bodies.set(one, await log.bodyOf(one, deadline))));
    const archive = harOf(exchanges, bodies, redactorFor(hub, redact));
    if (path === undefined) return { log: { ...archive.log } };
    return { path: await files.write(path, JSON.stringify(archive, null, 2)), count: exchanges.length };
  },
});
