import type { Atl } from "../client/types.ts";
import type { Envelope, PortName } from "../core/envelope.ts";

export type Params = Record<string, unknown>;

/** Never rejects. */
export type Send = (on: PortName, method: string, params: Params, signal?: AbortSignal) => Promise<Envelope>;

/** A clean device that one flow has to itself. */
export interface Device {
  send: Send;
  release(): Promise<void>;
}

export interface DeviceSource {
  /** When a device's machine goes away, another can take its place. */
  readonly replaceable: boolean;
  acquire(ports: ReadonlySet<PortName>, signal: AbortSignal): Promise<Device>;
}

export function sendingTo(atl: Atl): Send {
  return (on, method, params, signal) => atl[on].send(method, params, { signal });
}
