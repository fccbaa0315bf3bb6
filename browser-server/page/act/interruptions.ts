/** A dialog or a departure leaves no time for a reply, but a console message goes out at once. */
import { listen, parentWindow, stringify, wrap } from "../builtins.ts";
import { interruptionMark, type Interruption } from "../protocol.ts";
import { awaitsPress } from "./receipt.ts";

const debug = console.debug.bind(console);

let lastCall = 0;

export function noteCall(serial: number): void {
  lastCall = serial;
}

function tell(kind: Interruption["kind"]): void {
  const isTop = parentWindow === window;
  const report: Interruption = { kind, awaitsInput: awaitsPress(), lastCall: isTop ? lastCall : undefined };
  debug(interruptionMark + stringify(report));
}

export function noticeInterruptions(): void {
  for (const name of ["alert", "confirm", "prompt"] as const) {
    wrap(window, name, (call, args) => {
      tell("dialog");
      try {
        return call(...args);
      } finally {
        tell("answered");
      }
    });
  }
  listen(window, "pagehide", () => awaitsPress() && tell("departure"), true);
}
