import { AtlError } from "../core/errors.ts";
import { isLoopback } from "../core/http/loopback.ts";
import { isHttpUrl } from "../core/urls.ts";

export interface ClientOptions {
  /** The browser server; it may have a path. `ATL_URL` by default, or else `http://127.0.0.1:9222`. */
  url?: string;
  /** The native server. `ATL_NATIVE_URL` by default, or else the port after the browser's. */
  nativeUrl?: string;
  /** `ATL_TOKEN` by default. A server on loopback needs none. */
  token?: string;
}

/** Where one of the two servers is, and what lets a caller in. */
export interface Endpoint {
  url: string;
  headers: Record<string, string>;
  /** Set when the server is on this machine: then it shares our files, and can be started. */
  localPort?: string;
}

/** A URL with a path leads through a proxy. */
function localPortOf(url: string): string | undefined {
  if (!isHttpUrl(url)) {
    const hint = "Set ATL_URL and ATL_NATIVE_URL to the like of http://127.0.0.1:9222.";
    throw new AtlError("bad_request", `${JSON.stringify(url)} is not an HTTP URL.`, hint);
  }
  const { protocol, hostname, port, pathname } = new URL(url);
  return protocol === "http:" && isLoopback(hostname) && pathname === "/" ? port || "80" : undefined;
}

function nextPort(url: string): string {
  return url.replace(/:(\d+)(?=\/|$)/, (_match, port: string) => `:${Number(port) + 1}`);
}

export function endpointsOf(options: ClientOptions = {}): { browser: Endpoint; native: Endpoint } {
  const { ATL_URL, ATL_NATIVE_URL, ATL_TOKEN } = process.env;
  const url = options.url ?? (ATL_URL || "http://127.0.0.1:9222");
  // The variables describe one ATL: a caller who names another must not get half of each.
  const nativeUrl = options.nativeUrl ?? ((!options.url && ATL_NATIVE_URL) || nextPort(url));
  const token = options.token ?? ATL_TOKEN;
  const at = (base: string): Endpoint => ({
    url: base.replace(/\/$/, ""),
    headers: token ? { authorization: `Bearer ${token}` } : {},
    localPort: localPortOf(base),
  });
  return { browser: at(url), native: at(nativeUrl) };
}
