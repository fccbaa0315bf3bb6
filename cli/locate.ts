import { readFileSync } from "node:fs";
import { endpointsOf, type ClientOptions, type Endpoint } from "../client/address.ts";
import { AtlError } from "../core/errors.ts";
import { atlHome, serverRecordPath, type ServerRecord } from "../core/server-record.ts";

/** The ATL that the environment points at. */
export interface Located {
  options: ClientOptions;
  browser: Endpoint;
  native: Endpoint;
  /** The browser port, if the server is on this machine. */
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

/** A local server's record supplies the native port and the token, where the environment does not. */
export function locate(): Located {
  const { localPort } = endpointsOf().browser;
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
