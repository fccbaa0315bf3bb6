import { setMaxListeners } from "node:events";
import { AtlError } from "../core/errors.ts";

/** Under npm, one Ctrl-C arrives twice. */
const echoMs = 1000;

/** Aborts on Ctrl-C or a request to end, so that the caller can clean up. A later one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  function interrupt(): void {
    controller.abort(new AtlError("cancelled", "The run was interrupted."));
    setTimeout(() => signals.forEach((name) => process.off(name, interrupt)), echoMs).unref();
  }
  for (const name of signals) process.on(name, interrupt);
  setMaxListeners(0, controller.signal);
  return controller.signal;
}
