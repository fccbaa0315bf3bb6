import { readFileSync } from "node:fs";
import { endpointsOf, type ClientOptions, type Endpoint } from "../client/address.ts";
import { AtlError } from "../core/errors.ts";
import { isLoopback } from "../core/http/loopback.ts";
import { atlHome, serverRecordPath, type ServerRecord } from "../core/server-record.ts";

/** The ATL that the environment points at. */
export interface Located {
  options: ClientOptions;
  browser: Endpoint;
  native: Endpoint;
  /** Set when it is on this machine: then it shares our files, and can be started. */
  localPort?: string;
  record?: ServerRecord;
}

function readRecord(port: string): ServerRecord | undefined {
  try {
    return JSON.parse(readFileSync(serverRecordPath(atlHome(), port), "utf8")) as ServerRecord;
  } catch {
    return undefined;
  }
}

/** The port of a plain server on this machine. A URL with a path leads through a proxy. */
export function localPortOf({ url }: Endpoint): string | undefined {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    const hint = "Set ATL_URL and ATL_NATIVE_URL to the like of http://127.0.0.1:9222.";
    throw new AtlError("bad_request", `${JSON.stringify(url)} is not an HTTP URL.`, hint);
  }
  const { protocol, hostname, port, pathname } = new URL(url);
  return protocol === "http:" && isLoopback(hostname) && pathname === "/" ? port || "80" : undefined;
}

/** A local server's record supplies the native port and the token, where the environment does not. */
export function locate(): Located {
  const localPort = localPortOf(endpointsOf().browser);
  const record = localPort === undefined ? undefined : readRecord(localPort);
  const options = {
    nativeUrl: process.env.ATL_NATIVE_URL || record?.nativeUrl,
    token: process.env.ATL_TOKEN || record?.token,
  };
  return { options, ...endpointsOf(options), localPort, record };
}

/** The browser server, with the key that only the local user has. */
export function keyedEndpoint({ browser, record }: Located): Endpoint {
  if (record) return { url: browser.url, headers: { ...browser.headers, "x-atl-key": record.key } };
  throw new AtlError(
    "no_server",
    `${atlHome()} has no record of a server at ${browser.url}.`,
    "Run this on the server's machine, as its user, with its ATL_HOME.",
  );
}
