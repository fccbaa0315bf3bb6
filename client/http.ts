import type { IncomingMessage } from "node:http";
import { withAbsolutePaths } from "../catalog/paths.ts";
import type { Envelope, Failure } from "../core/envelope.ts";
import { AtlError, messageOf } from "../core/errors.ts";
import { errorOf, failureOf } from "../core/failure.ts";
import { isRecord, jsonIn } from "../core/json.ts";
import { withoutUrlPasswords } from "../core/urls.ts";
import type { Endpoint } from "./address.ts";

type Http = typeof import("node:http");

export interface CallOptions {
  /** Hangs up, which cancels the command if it is still queued. */
  signal?: AbortSignal;
}

interface RequestOptions extends CallOptions {
  /** Sent as JSON, with POST. */
  body?: object;
}

function lostContact({ url }: Endpoint, error: unknown, { signal }: CallOptions, sent: boolean): AtlError {
  const details = sent ? { mayHaveActed: true } : {};
  if (signal?.aborted) return new AtlError("cancelled", "The call was aborted.", undefined, details);
  const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
  return new AtlError(
    "no_server",
    `${sent ? "Lost contact with" : "Could not reach"} ATL at ${withoutUrlPasswords(url)} (${cause}).`,
    "Start it with `atl serve`, or set ATL_URL and ATL_NATIVE_URL.",
    details,
  );
}

/** Gives the response once its headers are in. Node's global agent keeps the connection alive. */
export async function open(
  endpoint: Endpoint,
  route: string,
  options: RequestOptions = {},
): Promise<IncomingMessage> {
  const body = options.body && JSON.stringify(options.body);
  // An `import` would read every lazy export of the module, which on Node 22 loads all of undici.
  const { request } = process.getBuiltinModule(/^https:/i.test(endpoint.url) ? "https" : "http") as Http;
  let sent = false;
  return new Promise<IncomingMessage>((resolve, reject) => {
    // Selenium Grid relays no JSON that lacks the charset.
    const headers = {
      ...endpoint.headers,
      ...(body && { "content-type": "application/json; charset=utf-8" }),
    };
    request(endpoint.url + route, { method: body ? "POST" : "GET", headers, signal: options.signal }, resolve)
      .on("error", reject)
      .on("finish", () => (sent = body !== undefined))
      .end(body);
  }).catch((error: unknown) => {
    throw lostContact(endpoint, error, options, sent);
  });
}

/** The JSON of a response. Throws the failure that it holds, if it holds one. */
export async function readReply(
  endpoint: Endpoint,
  response: IncomingMessage,
  options: RequestOptions,
): Promise<Record<string, unknown>> {
  let text = "";
  await new Promise((resolve, reject) => {
    response.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
    response.on("end", resolve).on("error", reject);
  }).catch((error: unknown) => {
    throw lostContact(endpoint, error, options, options.body !== undefined);
  });
  const json = jsonIn(text);
  const reply = isRecord(json) ? json : undefined;
  if (reply?.success === false && typeof reply.code === "string") throw errorOf(reply as Failure);
  if (reply && response.statusCode === 200) return reply;
  throw notAtl(endpoint, `HTTP ${response.statusCode}, ${JSON.stringify(text.slice(0, 200))}`, options);
}

/** It may be a proxy that passed the command on, and then gave up on it. */
export function notAtl({ url }: Endpoint, answer: string, { body }: RequestOptions = {}): AtlError {
  return new AtlError(
    "no_server",
    `What answers at ${withoutUrlPasswords(url)} is not ATL (${answer}).`,
    "Free that port, or set ATL_URL and ATL_NATIVE_URL to others.",
    body && { mayHaveActed: true },
  );
}

export async function requestJson(
  endpoint: Endpoint,
  route: string,
  options: RequestOptions = {},
): Promise<Record<string, unknown>> {
  return readReply(endpoint, await open(endpoint, route, options), options);
}

/** Runs a command. A server that cannot be reached gives a `no_server` envelope. */
export async function sendCommand(
  endpoint: Endpoint,
  method: string,
  params: object,
  { signal }: CallOptions = {},
): Promise<Envelope> {
  try {
    const sent = endpoint.localPort ? withAbsolutePaths(params, process.cwd()) : params;
    const options = { body: { method, params: sent }, signal };
    const reply = await requestJson(endpoint, "/command", options);
    if (reply.success !== true) throw notAtl(endpoint, "its reply is not an envelope", options);
    return reply as unknown as Envelope;
  } catch (error) {
    if (!(error instanceof AtlError)) throw error;
    return failureOf(null, error);
  }
}
