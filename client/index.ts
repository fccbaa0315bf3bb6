import type { PortName } from "../core/envelope.ts";
import { resultOf } from "../core/failure.ts";
import { endpointsOf, type ClientOptions, type Endpoint } from "./address.ts";
import { subscribe } from "./events.ts";
import { requestJson, sendCommand, type CallOptions } from "./http.ts";
import type { Atl, PortAccess, PortClient, Status } from "./types.ts";

export type { Envelope, Failure, PortName, Success } from "../core/envelope.ts";
export { AtlError, type ErrorCode } from "../core/errors.ts";
export type { AtlEvent } from "../core/events.ts";
export type { ClientOptions } from "./address.ts";
export type { EventStream } from "./events.ts";
export type { CallOptions } from "./http.ts";
export type { Atl, Method, Params, PortAccess, PortClient, Result, Status } from "./types.ts";

/** `await` and `JSON.stringify` look for these, and must not find a command. */
const probedNames = new Set(["then", "toJSON"]);

function portClient<P extends PortName>(endpoint: Endpoint): PortClient<P> {
  const access: PortAccess = {
    url: endpoint.url,
    send: (method, params = {}, options) => sendCommand(endpoint, method, params, options),
    status: (options) => requestJson(endpoint, "/status", options) as Promise<Status>,
    events: (options) => subscribe(endpoint, options),
  };
  return new Proxy(access, {
    get(_access, name): unknown {
      if (typeof name === "symbol" || name in access || probedNames.has(name))
        return Reflect.get(access, name);
      return async (params?: object, options?: CallOptions) =>
        resultOf(await access.send(name, params, options));
    },
  }) as PortClient<P>;
}

/** A client for both ports of a running ATL. It connects on the first call, and needs no closing. */
export function createClient(options?: ClientOptions): Atl {
  const { browser, native } = endpointsOf(options);
  return { browser: portClient(browser), native: portClient(native) };
}
