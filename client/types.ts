import type { z } from "zod";
import type { commands } from "../catalog/commands.ts";
import type { Envelope, PortName } from "../core/envelope.ts";
import type { commonParams } from "../core/params.ts";
import type { PortStatus } from "../core/port.ts";
import type { EventStream } from "./events.ts";
import type { CallOptions } from "./http.ts";

type Tables = typeof commands;

type Part<P extends PortName, M extends Method<P>, Name extends string> =
  Tables[P][M] extends Record<Name, infer Schema> ? Schema : never;

/** Zod types an object with no fields as one that can have none, which no intersection survives. */
type Fields<T> = string extends keyof T ? unknown : T;

type Flat<T> = { [Key in keyof T]: T[Key] };

export type Method<P extends PortName> = keyof Tables[P] & string;

export type Params<P extends PortName, M extends Method<P>> = Flat<
  Fields<z.input<Part<P, M, "params">>> & z.input<(typeof commonParams)[P]>
>;

export type Result<P extends PortName, M extends Method<P>> = z.output<Part<P, M, "result">>;

type Call<Input, Output> = object extends Input
  ? (params?: Input, options?: CallOptions) => Promise<Output>
  : (params: Input, options?: CallOptions) => Promise<Output>;

export type Status = PortStatus & { version: string } & Record<string, unknown>;

/** What a port offers besides its commands. */
export interface PortAccess {
  readonly url: string;
  /** Runs any command and gives its envelope. It never throws: no server is the failure `no_server`. */
  send(method: string, params?: object, options?: CallOptions): Promise<Envelope>;
  status(options?: CallOptions): Promise<Status>;
  /** Resolves once subscribed, so nothing that happens afterwards is missed. */
  events(options?: CallOptions): Promise<EventStream>;
}

/** A method for each command. It gives the result, or throws an `AtlError`. */
export type PortClient<P extends PortName> = PortAccess & {
  [M in Method<P>]: Call<Params<P, M>, Result<P, M>>;
};

export interface Atl {
  browser: PortClient<"browser">;
  native: PortClient<"native">;
}
