import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import type { ProtocolRequest, ProtocolResponse } from "../inspector/protocol.ts";
import type { Target } from "../inspector/target.ts";
import type { Tab } from "../tabs/tab.ts";
import { BoundedLog, keptStart } from "./bounded-log.ts";
import type { Body, Metrics } from "./protocol.ts";

/** One request and what came of it. Each hop of a redirect is an exchange of its own. */
export interface Exchange {
  id: number;
  /** WebKit's resource type in lower case: `document`, `fetch`, `xhr`, `script` ... */
  type: string;
  request: ProtocolRequest;
  startedAt: number;
  response?: ProtocolResponse;
  /** Until the response's headers came. */
  waitMs?: number;
  /** Missing while the request is under way. */
  durationMs?: number;
  /** Of the decoded body, in bytes. */
  size: number;
  error?: string;
  metrics?: Metrics;
  body?: Body;
  /** Where WebKit holds the body, until the page navigates. */
  heldAt?: { target: Target; requestId: string };
}

const maxEntries = 1000;
const maxChars = 8_000_000;
const maxUrlChars = 8192;
const maxKeptBodyChars = 256 * 1024;

export function isApiCall({ type }: Exchange): boolean {
  return type === "fetch" || type === "xhr";
}

function sizeOf(headers: Record<string, string> = {}): number {
  return Object.entries(headers).reduce((sum, [name, value]) => sum + name.length + value.length, 0);
}

/** A tab's requests, across its navigations. Events are only filed here; reading does the work. */
export class NetworkLog extends BoundedLog<Exchange> {
  /** Requests under way, with WebKit's clock at their start. Ids are unique only within a target. */
  readonly #open = new Map<string, { exchange: Exchange; timestamp: number }>();
  #lastId = 0;

  constructor(private readonly tab: Tab) {
    super(maxEntries, maxChars);
    tab.onProtocol("Network.requestWillBeSent", (event, target) => {
      const { requestId, request, redirectResponse, timestamp, type = "other" } = event;
      const hop = redirectResponse && this.#respond(target, requestId, redirectResponse, timestamp);
      if (hop) this.#end(target, requestId, timestamp, { heldAt: undefined });
      this.#start(target, requestId, hop?.type ?? type, request, timestamp);
    });
    tab.onProtocol("Network.responseReceived", ({ requestId, response, timestamp, type }, target) => {
      const exchange = this.#respond(target, requestId, response, timestamp);
      if (exchange) exchange.type = type.toLowerCase();
    });
    tab.onProtocol("Network.dataReceived", ({ requestId, dataLength }, target) => {
      const open = this.#open.get(`${target.id} ${requestId}`);
      if (open) open.exchange.size += dataLength;
    });
    tab.onProtocol("Network.loadingFinished", ({ requestId, timestamp, metrics }, target) => {
      const exchange = this.#end(target, requestId, timestamp, { metrics });
      if (!exchange) return;
      this.grow(exchange, sizeOf(metrics?.requestHeaders));
      if (isApiCall(exchange) && exchange.size <= maxKeptBodyChars)
        void this.#keepBody(exchange, target, requestId);
    });
    tab.onProtocol("Network.loadingFailed", ({ requestId, timestamp, errorText, canceled }, target) => {
      this.#end(target, requestId, timestamp, { error: canceled ? "Cancelled" : errorText || "Failed" });
    });
    tab.onProtocol("Network.requestServedFromMemoryCache", ({ requestId, resource, timestamp }, target) => {
      const { url, type, response, bodySize } = resource;
      this.#start(target, requestId, type, { url, method: "GET", headers: {} }, timestamp);
      if (response) this.#respond(target, requestId, { ...response, source: "memory-cache" }, timestamp);
      this.#end(target, requestId, timestamp, { size: bodySize });
    });
    tab.onProtocol("Network.webSocketCreated", ({ requestId, url }, target) => {
      this.#start(target, requestId, "websocket", { url, method: "GET", headers: {} }, 0);
    });
    tab.onProtocol("Network.webSocketHandshakeResponseReceived", ({ requestId, response }, target) => {
      this.#respond(target, requestId, { ...response, url: "", mimeType: "", source: "network" }, 0);
      this.#end(target, requestId, 0, { heldAt: undefined });
    });
    tab.onProtocol("Network.webSocketFrameError", ({ requestId, errorMessage }, target) => {
      this.#end(target, requestId, 0, { error: errorMessage });
    });
  }

  /** Undefined when there is none, or WebKit has let it go. */
  async bodyOf(
    { body, heldAt, response, durationMs }: Exchange,
    deadline: Deadline,
  ): Promise<Body | undefined> {
    if (body || !response || durationMs === undefined || !heldAt || heldAt.target !== this.tab.target)
      return body;
    return this.tab
      .send("Network.getResponseBody", { requestId: heldAt.requestId }, deadline)
      .catch(ignoring("device_error", "stale_ref"));
  }

  /** What an API answered often matters only after the navigation that followed, when WebKit has dropped it. */
  async #keepBody(exchange: Exchange, target: Target, requestId: string): Promise<void> {
    exchange.body = await target.send("Network.getResponseBody", { requestId }).catch(() => undefined);
    this.grow(exchange, exchange.body?.body.length ?? 0);
  }

  #start(target: Target, requestId: string, type: string, sent: ProtocolRequest, timestamp: number): void {
    if (/^(?:data|blob|about):/.test(sent.url)) return;
    const postData = sent.postData && keptStart(sent.postData, maxKeptBodyChars);
    const request = { ...sent, url: keptStart(sent.url, maxUrlChars), postData };
    const heldAt = { target, requestId };
    const exchange = {
      id: ++this.#lastId,
      type: type.toLowerCase(),
      request,
      startedAt: Date.now(),
      size: 0,
      heldAt,
    };
    this.#open.set(`${target.id} ${requestId}`, { exchange, timestamp });
    this.add(exchange, request.url.length + sizeOf(request.headers) + (postData?.length ?? 0));
    for (const [key, oldest] of this.#open) {
      if (this.has(oldest.exchange)) break;
      this.#open.delete(key);
    }
  }

  #respond(
    target: Target,
    requestId: string,
    response: ProtocolResponse,
    timestamp: number,
  ): Exchange | undefined {
    const open = this.#open.get(`${target.id} ${requestId}`);
    if (!open) return undefined;
    this.grow(open.exchange, response.url.length + sizeOf(response.headers));
    return Object.assign(open.exchange, { response, waitMs: Math.max(0, timestamp - open.timestamp) * 1000 });
  }

  #end(
    target: Target,
    requestId: string,
    timestamp: number,
    outcome: Partial<Exchange>,
  ): Exchange | undefined {
    const key = `${target.id} ${requestId}`;
    const open = this.#open.get(key);
    if (!open) return undefined;
    this.#open.delete(key);
    const durationMs = Math.max(open.exchange.waitMs ?? 0, (timestamp - open.timestamp) * 1000);
    return Object.assign(open.exchange, outcome, { durationMs });
  }
}
