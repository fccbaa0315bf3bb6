import type { Entry, Har, Header, PostData } from "har-format";
import { version } from "../../core/version.ts";
import type { Exchange } from "./network-log.ts";
import { headerOf, setCookieLines, type Body } from "./protocol.ts";
import type { Redactor } from "./redaction.ts";
import { redactedBody, sentHeaders } from "./views.ts";

const tenths = (ms: number): number => Math.round(ms * 10) / 10;

function pairsOf(pairs: Iterable<[string, string]>): Header[] {
  return Array.from(pairs, ([name, value]) => ({ name, value }));
}

/** Browsers leave characters in URLs that the URI grammar, which HAR follows, does not allow. */
function strictUrl(url: string): string {
  const [, start = "", rest = ""] = /^([^/]*\/\/(?:\[[\da-f:]+\])?)?([^#]*)/.exec(url) ?? [];
  return start + rest.replace(/[^\w.~:/?@!$&'()*+,;=%-]+|%(?![\da-f]{2})/gi, encodeURIComponent);
}

function cookiesOf(parts: string[]): Header[] {
  return parts.flatMap((part) => {
    const [, name, value = ""] = /^\s*([^=;]+)=([^;]*)/.exec(part) ?? [];
    return name ? [{ name, value }] : [];
  });
}

function entryOf(exchange: Exchange, body: Body | undefined, redact: Redactor): Entry {
  const { request, response, metrics, error, size } = exchange;
  const url = strictUrl(redact.text(request.url));
  const sent = redact.headers(sentHeaders(exchange));
  const received = redact.headers(response?.headers ?? {});
  const httpVersion = metrics?.protocol?.toUpperCase().replace(/^H(\d)$/, "HTTP/$1") ?? "";
  const postData: PostData | undefined = request.postData
    ? { mimeType: headerOf(sent, "content-type") ?? "", text: redact.text(request.postData) }
    : undefined;
  const wait = tenths(exchange.waitMs ?? exchange.durationMs ?? 0);
  const receive = tenths(Math.max(0, (exchange.durationMs ?? 0) - wait));
  return {
    startedDateTime: new Date(exchange.startedAt).toISOString(),
    time: wait + receive,
    request: {
      method: request.method,
      url,
      httpVersion,
      cookies: cookiesOf(headerOf(sent, "cookie")?.split(";") ?? []),
      headers: pairsOf(Object.entries(sent)),
      queryString: pairsOf(new URLSearchParams(/\?.*/.exec(url)?.[0])),
      postData,
      headersSize: -1,
      bodySize: Buffer.byteLength(request.postData ?? ""),
    },
    response: {
      status: response?.status ?? 0,
      statusText: response?.statusText ?? "",
      httpVersion,
      cookies: cookiesOf(setCookieLines(received)),
      headers: pairsOf(Object.entries(received)),
      content: {
        size,
        mimeType: response?.mimeType || "x-unknown",
        text: body && redactedBody(exchange, body, redact),
        encoding: body?.base64Encoded ? "base64" : undefined,
      },
      redirectURL: headerOf(received, "location") ?? "",
      headersSize: -1,
      bodySize: metrics?.responseBodyBytesReceived ?? -1,
      comment: error,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    _resourceType: exchange.type as Entry["_resourceType"],
  };
}

export function harOf(exchanges: Exchange[], bodies: Map<Exchange, Body | undefined>, redact: Redactor): Har {
  const entries = exchanges.map((exchange) => entryOf(exchange, bodies.get(exchange), redact));
  return { log: { version: "1.2", creator: { name: "ATL", version }, entries } };
}
