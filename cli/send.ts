import { fieldNamed } from "../catalog/spec.ts";
import { sendCommand, type CallOptions } from "../client/http.ts";
import type { Envelope, PortName } from "../core/envelope.ts";
import type { Call } from "./arguments.ts";
import { locate } from "./locate.ts";

type Params = Call["params"];

/** Sends a command. If it never went out because no local server runs, starts one and sends it then. */
async function send(port: PortName, method: string, params: Params, options: CallOptions): Promise<Envelope> {
  const located = locate();
  const envelope = await sendCommand(located[port], method, params, options);
  const neverArrived = !envelope.success && envelope.code === "no_server" && !envelope.mayHaveActed;
  if (!neverArrived) return envelope;
  await (await import("./background.ts")).startIfAbsent(located);
  return sendCommand(locate()[port], method, params, options);
}

export function sendCall({ spec, params }: Call, options: CallOptions = {}): Promise<Envelope> {
  return send(spec.port, spec.method, params, options);
}

export interface Batch {
  port: PortName;
  calls: Call[];
  /** Those of `batch` itself. */
  params: Params;
  /** Only the last action reports what changed. */
  quiet: boolean;
}

export function sendBatch(
  { port, calls, params, quiet }: Batch,
  options: CallOptions = {},
): Promise<Envelope> {
  const acts = (call: Call): boolean => fieldNamed(call.spec, "changes") !== undefined;
  const lastAction = calls.findLast(acts);
  const silenced = (call: Call): boolean => quiet && acts(call) && call !== lastAction;
  const commands = calls.map((call) => ({
    method: call.spec.method,
    on: call.spec.port,
    params: { ...(silenced(call) && { changes: false }), ...call.params },
  }));
  return send(port, "batch", { ...params, commands }, options);
}
