import { z } from "zod";
import { Deadline } from "../core/deadline.ts";
import { AtlError, messageOf } from "../core/errors.ts";
import { jsonIn } from "../core/json.ts";
import { limits } from "../core/limits.ts";
import { commonParams } from "../core/params.ts";
import { shorten, tidy } from "../core/screen/text.ts";
import { textUpTo } from "../core/streams.ts";
import { loginHeaders } from "../core/url-login.ts";

const defaultTimeoutSeconds = 30;
const pollMs = 250;

export const httpParams = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: "must be a whole http or https URL" }),
  method: z
    .string()
    .regex(/^[a-z]+$/i, "must be a word such as POST")
    .optional(),
  headers: z.record(z.string(), z.string()).default({}),
  body: z.string().optional(),
  json: z.unknown().optional(),
  status: z.int().min(200).max(599).optional(),
  until: z.string().min(1).optional(),
  timeout: commonParams.native.shape.timeout,
});

type HttpParams = z.output<typeof httpParams>;

interface HttpResult {
  status: number;
  headers: Record<string, string>;
  body: string;
  json?: unknown;
}

function tooLarge(): AtlError {
  return new AtlError("too_large", `The response is over ${limits.bodyBytes} bytes.`, "Ask for less.");
}

async function request(params: HttpParams, signal: AbortSignal): Promise<HttpResult> {
  const url = new URL(params.url);
  try {
    const headers = new Headers(params.headers);
    for (const [name, value] of Object.entries(loginHeaders(url))) headers.set(name, value);
    url.username = url.password = "";
    const body = params.json === undefined ? params.body : JSON.stringify(params.json);
    if (params.json !== undefined && !headers.has("content-type"))
      headers.set("content-type", "application/json");
    const method = params.method?.toUpperCase() ?? (body === undefined ? "GET" : "POST");
    const response = await fetch(url, { method, headers, body, signal });
    const text = response.body ? await textUpTo(response.body, limits.bodyBytes, tooLarge) : "";
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: text,
      json: jsonIn(text),
    };
  } catch (error) {
    if (error instanceof AtlError) throw error;
    throw new AtlError(
      "request_failed",
      `The request to ${url.origin} failed: ${messageOf((error as Error).cause ?? error)}.`,
      "The call is made from the machine that runs the flow.",
    );
  }
}

function shortfall({ status, until }: HttpParams, result: HttpResult): AtlError | undefined {
  const statusHolds = status === undefined ? result.status < 300 : result.status === status;
  if (statusHolds && result.body.includes(until ?? "")) return undefined;
  const expected = statusHolds ? `a body with ${JSON.stringify(until)}` : `status ${status ?? "2xx"}`;
  return new AtlError(
    "expectation_failed",
    `Expected ${expected}, but got ${result.status}: ${shorten(tidy(result.body.slice(0, 2000)), 1000)}`,
  );
}

/** Calls a URL from the host. With `until` it asks again until the body has that text. */
export async function callHttp(params: HttpParams, signal: AbortSignal): Promise<HttpResult> {
  const deadline = new Deadline(1000 * (params.timeout ?? defaultTimeoutSeconds));
  deadline.follow(signal);
  let problem: AtlError | undefined;
  try {
    for (;;) {
      const result = await request(params, deadline.signal);
      problem = shortfall(params, result);
      if (!problem) return result;
      if (params.until === undefined) throw problem;
      await deadline.pause(pollMs);
    }
  } catch (error) {
    throw problem && deadline.remainingMs < pollMs ? problem : error;
  } finally {
    deadline.release();
  }
}
