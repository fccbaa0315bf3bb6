import { z } from "zod";
import { defineCommand, type ScreenContext } from "../command.ts";
import { AtlError, type ErrorCode } from "../errors.ts";
import { conditionParams, mismatchOf, type Condition } from "../screen/condition.ts";
import { shorten } from "../screen/text.ts";
import { waitOutsideQueue } from "../screen/wait.ts";

function untilItHolds(
  context: ScreenContext,
  condition: Condition,
  code: ErrorCode,
  endsAt?: number,
): Promise<void> {
  const attempt = async (): Promise<void> => {
    const mismatch = await mismatchOf(context, condition);
    if (!mismatch) return;
    const { subject, expected, actual } = mismatch;
    const quoted = (value: string | number): string =>
      JSON.stringify(typeof value === "string" ? shorten(value, 200) : value);
    throw new AtlError(
      code,
      `For ${subject}, expected ${quoted(expected)} but found ${quoted(actual)}.`,
      "Look at the screen with `observe`, or allow more seconds with `timeout`.",
      { expected, actual },
    );
  };
  return waitOutsideQueue(context, attempt, endsAt);
}

export const waitFor = defineCommand({
  summary: "Wait for an element, text or URL. Other commands run meanwhile.",
  params: conditionParams.omit({ value: true, count: true }),
  result: z.object({ found: z.boolean().describe("False after waiting for `hidden`.") }),
  positional: ["target"],
  example: { text: "Order placed" },
  readOnly: true,
  queued: false,
  async run(context, condition) {
    await untilItHolds(context, condition, "timeout");
    return { found: condition.state !== "hidden" };
  },
});

export const expect = defineCommand({
  summary:
    "Assert a state, text, value, count or URL, retrying for 5 s. A failure has `expected` and `actual`.",
  params: conditionParams,
  result: z.object({ passed: z.literal(true) }),
  positional: ["target"],
  example: { name: "Quantity", value: "2" },
  secret: ["value"],
  readOnly: true,
  queued: false,
  async run(context, condition) {
    await untilItHolds(context, condition, "expectation_failed", context.targetWaitEndsAt);
    return { passed: true as const };
  },
});
