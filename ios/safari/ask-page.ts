import { DocumentGone, type PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { poll } from "./poll.ts";

/**
 * An expression's value, or `undefined` from a page that is suspended, blocked or busy.
 * If the document goes away first, the next one is asked.
 */
export async function askPage(
  probe: PageProbe,
  expression: string,
  ms: number,
  deadline: Deadline,
): Promise<unknown> {
  const ask = (): Promise<{ value?: unknown } | undefined> =>
    probe.evaluate(expression, deadline).then(
      (value) => ({ value }),
      (error: unknown) => {
        if (!(error instanceof AtlError) || error.code === "device_error") throw error;
        return error instanceof DocumentGone ? undefined : {};
      },
    );
  return (await deadline.atMost(ms, poll(ms, deadline, ask)))?.value;
}
