import { z } from "zod";
import { nothing, type CallContext } from "../../../core/command.ts";
import { AtlError } from "../../../core/errors.ts";
import type { BrowserPort } from "../../port.ts";
import { applyMocks, mocksOf } from "../../devtools/devtools.ts";
import { madeResponse } from "../../devtools/interception.ts";
import type { Mocks } from "../../devtools/mocks.ts";
import { urlGlob } from "../../devtools/url-pattern.ts";
import { definePortCommand } from "../define.ts";
import { bodyParam, encodeBody, headersParam, methodParam } from "./http-params.ts";

/** Mocks reach all of a session's tabs, so a lock on any one bars a change. */
async function changingMocks<T>(context: CallContext<BrowserPort>, change: (mocks: Mocks) => T): Promise<T> {
  const session = await context.port.session(context.address.session, context.deadline);
  session.checkLocks(context.agent);
  const result = change(mocksOf(session));
  for (const tab of session.tabs()) applyMocks(tab);
  return result;
}

function guessType(text: string): string {
  if (/^\s*[[{]/.test(text)) return "application/json";
  return /^\s*<(?!\?xml|svg)/.test(text) ? "text/html" : "text/plain";
}

export const mock = definePortCommand({
  summary: "Answer the session's requests that match a glob, in place of the network.",
  params: z.object({
    pattern: z.string().min(1).max(2000).describe("A glob for the URL or its path, such as `**/api/cart`."),
    method: methodParam.optional().describe("Only requests with this HTTP method."),
    status: z.number().int().min(200).max(599).default(200).describe("The response's status."),
    body: bodyParam,
    headers: headersParam.describe("The response's headers."),
    contentType: z
      .string()
      .max(200)
      .optional()
      .describe("JSON, HTML or plain text by default, going by the body."),
    delayMs: z.number().min(0).max(3_600_000).optional().describe("How long to hold the answer back."),
    abort: z.boolean().default(false).describe("Fail the request, as a lost connection would."),
    times: z.number().int().min(1).optional().describe("Answer only this many requests."),
  }),
  result: z.object({ id: z.string() }),
  positional: ["pattern", "body"],
  example: { pattern: "**/api/cart", body: { items: [] } },
  support: {
    ios: "Requests that a service worker controls are not mocked.",
    webkit: "Requests that a service worker controls are not mocked.",
  },
  async run(context, { pattern, method, status, body, headers, contentType, delayMs, abort, times }) {
    const { text = "", type = guessType(text) } = encodeBody(body);
    const allHeaders = { "content-type": contentType ?? type, ...headers };
    const response = abort ? "abort" : madeResponse(status, allHeaders, text);
    const matches = urlGlob(pattern);
    return {
      id: await changingMocks(context, (mocks) =>
        mocks.add({ pattern, matches, method, response, delayMs, times }),
      ),
    };
  },
});

export const listMocks = definePortCommand({
  summary: "List the session's mocks, with how many requests each has answered.",
  params: nothing,
  result: z.object({
    mocks: z.array(
      z.object({
        id: z.string(),
        pattern: z.string(),
        method: z.string().optional(),
        status: z.number().optional(),
        abort: z.boolean().optional(),
        delayMs: z.number().optional(),
        times: z.number().optional(),
        hits: z.number(),
      }),
    ),
  }),
  readOnly: true,
  async run({ port, address, deadline }) {
    const { all } = mocksOf(await port.session(address.session, deadline));
    return {
      mocks: all.map(({ id, pattern, method, response, delayMs, times, hits }) => {
        const answer = response === "abort" ? { abort: true } : { status: response.status };
        return { id, pattern, method, ...answer, delayMs, times, hits };
      }),
    };
  },
});

export const unmock = definePortCommand({
  summary: "Remove a mock, or all of them.",
  params: z.object({
    id: z.string().optional().describe("The id that `mock` gave."),
    pattern: z.string().optional().describe("The mocks with exactly this pattern."),
  }),
  result: z.object({ removed: z.number() }),
  positional: ["id"],
  example: { id: "m1" },
  async run(context, { id, pattern }) {
    const removed = await changingMocks(context, (mocks) =>
      mocks.remove((one) => one.id === (id ?? one.id) && one.pattern === (pattern ?? one.pattern)),
    );
    if (removed === 0 && (id ?? pattern) !== undefined)
      throw new AtlError("not_found", "The session has no such mock.", "List them with `listMocks`.");
    return { removed };
  },
});
