import { setMaxListeners } from "node:events";
import { AtlError } from "../core/errors.ts";

export const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Under npm, one Ctrl-C arrives twice. */
const echoMs = 1000;

/** Aborts on Ctrl-C or a request to end, so that the caller can clean up. A later one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  function interrupt(): void {
    controller.abort(new AtlError("cancelled", "The run was interrupted."));
    setTimeout(() => endingSignals.forEach((name) => process.off(name, interrupt)), echoMs).unref();
  }
  for (const name of endingSignals) process.on(name, interrupt);
  setMaxListeners(0, controller.signal);
  return controller.signal;
}
