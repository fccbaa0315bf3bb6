import { randomUUID } from "node:crypto";
import { z } from "zod";
import { Dispatcher, type Caller } from "../core/dispatcher.ts";
import type { Envelope, PortName } from "../core/envelope.ts";
import { AtlError } from "../core/errors.ts";
import { failureOf } from "../core/failure.ts";
import { serverWideMethods, type Lease } from "../flows/clean-devices.ts";
import { sessionTimeoutSeconds } from "./protocol.ts";
import { SessionFiles } from "./session-files.ts";

/** Grid ends idle sessions itself. This is for those that it forgot, as when its node restarts. */
const abandonedAfterMs = 1000 * (sessionTimeoutSeconds + 60);

const commandRequest = z.looseObject({
  method: z.string(),
  params: z.record(z.string(), z.unknown()).nullish(),
});

/** Runs the commands of one Grid session, the steps of its batches too, on that session's device only. */
export class GridSession extends Dispatcher {
  readonly id = randomUUID();
  readonly #files = new SessionFiles(this.hub.settings.home, this.id);
  readonly #ended = new AbortController();
  readonly #idle: NodeJS.Timeout;
  #running = 0;

  constructor(
    server: Dispatcher,
    private readonly lease: Lease,
    onAbandoned: () => void,
  ) {
    super(server.hub, server.ports, server.commands);
    this.#idle = setTimeout(() => this.#running === 0 && onAbandoned(), abandonedAfterMs).unref();
  }

  override async run(on: PortName, request: unknown, caller: Caller): Promise<Envelope> {
    const call = commandRequest.safeParse(request).data;
    if (!call) return super.run(on, request, caller);
    const params = call.params ?? {};
    const refusal = refusalOf(call.method, params);
    if (refusal) return failureOf(z.union([z.string(), z.number()]).safeParse(call.id).data ?? null, refusal);
    this.#running++;
    try {
      const signal = AbortSignal.any([caller.signal, this.#ended.signal]);
      return await super.run(
        on,
        { ...call, params: this.lease.aim(on, call.method, params) },
        { ...caller, files: this.#files, signal },
      );
    } finally {
      this.#running--;
      this.#idle.refresh();
    }
  }

  async end(): Promise<void> {
    clearTimeout(this.#idle);
    this.#ended.abort(new AtlError("cancelled", "The Grid session ended.", "Ask Grid for another."));
    await this.lease.release().finally(() => this.#files.remove());
  }
}

function refusalOf(method: string, params: Record<string, unknown>): AtlError | undefined {
  if (serverWideMethods.has(method) || method === "tasks") {
    return new AtlError(
      "forbidden",
      `${method} reaches beyond this Grid session.`,
      "For another device, ask Grid.",
    );
  }
  // With no `path`, these use the name `default`.
  const isByName = /^(?:save|load)State$/.test(method)
    ? params.path === undefined
    : method === "clearState" && params.name !== undefined;
  if (isByName) {
    return new AtlError(
      "forbidden",
      "States saved by name belong to the node's owner.",
      "Use `path`, or `setCookies`.",
    );
  }
  return undefined;
}
