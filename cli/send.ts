import { withAbsolutePaths } from "../catalog/paths.ts";
import { fieldNamed } from "../catalog/spec.ts";
import { sendCommand, type CallOptions } from "../client/http.ts";
import type { Envelope, PortName } from "../core/envelope.ts";
import type { Call } from "./arguments.ts";
import { locate } from "./locate.ts";

type Params = Call["params"];

/** Sends a command. If it never went out because no local server runs, starts one and sends it then. */
async function send(
  port: PortName,
  method: string,
  paramsFor: (localise: (params: Params) => Params) => Params,
  options: CallOptions,
): Promise<Envelope> {
  const located = locate();
  const params = paramsFor((given) => (located.localPort ? withAbsolutePaths(given, process.cwd()) : given));
  const envelope = await sendCommand(located[port], method, params, options);
  const neverArrived = !envelope.success && envelope.code === "no_server" && !envelope.mayHaveActed;
  if (!neverArrived || !located.localPort) return envelope;
  const { startInBackground } = await import("./background.ts");
  await startInBackground(located);
  return sendCommand(locate()[port], method, params, options);
}

export function sendCall({ spec, params }: Call, options: CallOptions = {}): Promise<Envelope> {
  return send(spec.port, spec.method, (localise) => localise(params), options);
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
  const silenced = (call: Call): boolean =>
    quiet && call !== calls.at(-1) && fieldNamed(call.spec, "changes") !== undefined;
  return send(
    port,
    "batch",
    (localise) => ({
      ...params,
      commands: calls.map((call) => ({
        method: call.spec.method,
        on: call.spec.port,
        params: { ...(silenced(call) && { changes: false }), ...localise(call.params) },
      })),
    }),
    options,
  );
}
