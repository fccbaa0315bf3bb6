import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";

/** An expression's value, or `undefined` from a page that is suspended, blocked, busy or between documents. */
export function askPage(
  probe: PageProbe,
  expression: string,
  ms: number,
  deadline: Deadline,
): Promise<unknown> {
  const answer = probe.evaluate(expression, deadline).catch((error: unknown) => {
    if (!(error instanceof AtlError) || error.code === "device_error") throw error;
  });
  return deadline.atMost(ms, answer);
}
