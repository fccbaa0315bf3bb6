import { z } from "zod";
import { groupBy } from "../../../core/group-by.ts";
import { networkOf } from "../../devtools/devtools.ts";
import { isApiCall, type Exchange } from "../../devtools/network-log.ts";
import { urlFilter } from "../../devtools/url-pattern.ts";
import { hasFailed } from "../../devtools/views.ts";
import { defineCommand } from "../define.ts";
import { redactorFor, urlFilterParam } from "./reading.ts";

const idSegment = /(?<=\/)(?:\d+|[\da-f-]{16,}|(?=[^/]*\d)[\w-]{24,})(?=\/|$)/gi;

const maxQueryNames = 30;

interface Call {
  exchange: Exchange;
  url: URL;
}

function busiestFirst(calls: Call[], keyOf: (call: Call) => string): [string, Call[]][] {
  return [...groupBy(calls, keyOf)].sort(([, a], [, b]) => b.length - a.length);
}

export const apis = defineCommand({
  summary: "Sum up the API endpoints and the domains that the tab has called.",
  params: z.object({
    url: urlFilterParam,
    limit: z.number().int().min(1).default(100).describe("The most endpoints and domains, busiest first."),
  }),
  result: z.object({
    apis: z.array(
      z.object({
        method: z.string(),
        url: z.string().describe("With no query, and `:id` for each path segment that is an id."),
        count: z.number(),
        statuses: z.array(z.number()),
        query: z.array(z.string()).describe("The names of the query's parameters."),
        lastId: z.number().describe("The newest request, for `responseBody`."),
      }),
    ),
    domains: z.array(
      z.object({ domain: z.string(), count: z.number(), failed: z.number(), bytes: z.number() }),
    ),
  }),
  positional: ["url"],
  example: {},
  readOnly: true,
  queued: false,
  async run({ screen, hub }, { url: filter, limit }) {
    const matches = urlFilter(filter);
    const hide = redactorFor(hub, true);
    const calls = networkOf(screen.tab)
      .entries.filter(({ request }) => matches(request.url) && URL.canParse(request.url))
      .map((exchange) => ({ exchange, url: new URL(exchange.request.url) }));
    const endpoints = busiestFirst(
      calls.filter(
        ({ exchange }) => isApiCall(exchange) || /^(?:websocket|eventsource|beacon)$/.test(exchange.type),
      ),
      ({ exchange, url }) =>
        `${exchange.request.method} ${url.origin}${url.pathname.replace(idSegment, ":id")}`,
    );
    return {
      apis: endpoints.slice(0, limit).map(([endpoint, group]) => {
        const [method = "", url = ""] = endpoint.split(" ");
        return {
          method,
          url: hide.text(url),
          count: group.length,
          statuses: [...new Set(group.flatMap(({ exchange }) => exchange.response?.status ?? []))],
          query: [...new Set(group.flatMap((call) => [...call.url.searchParams.keys()]))].slice(
            0,
            maxQueryNames,
          ),
          lastId: Math.max(...group.map(({ exchange }) => exchange.id)),
        };
      }),
      domains: busiestFirst(calls, ({ url }) => url.hostname)
        .slice(0, limit)
        .map(([domain, group]) => ({
          domain,
          count: group.length,
          failed: group.filter(({ exchange }) => hasFailed(exchange)).length,
          bytes: group.reduce((sum, { exchange }) => sum + exchange.size, 0),
        })),
    };
  },
});
