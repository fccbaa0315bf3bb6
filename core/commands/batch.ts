import { z } from "zod";
import { definePortCommand } from "../command.ts";
import type { Envelope, Failure } from "../envelope.ts";
import { AtlError } from "../errors.ts";
import { failureOf } from "../failure.ts";
import { limits } from "../limits.ts";

const step = z.strictObject({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().refine((method) => method !== "batch", "a batch cannot hold a batch"),
  params: z.record(z.string(), z.unknown()).optional(),
  on: z.enum(["browser", "native"]).optional(),
});

export const batch = definePortCommand({
  summary: "Run several commands, of either port, in one call. It stops at the first failure.",
  params: z.object({
    commands: z
      .array(step)
      .max(limits.batchLength)
      .describe("Each has `method`, and may have `params` and `on`."),
    continueOnError: z
      .boolean()
      .default(false)
      .describe("Run the rest after a failure; the batch still fails."),
  }),
  result: z.object({
    results: z.array(z.looseObject({ success: z.boolean() })).describe("An envelope for each."),
  }),
  example: {
    commands: [
      { method: "fill", params: { name: "Email", value: "a@b.test" } },
      { method: "click", params: { name: "Sign in" } },
    ],
  },
  secret: ["commands"],
  defaultTimeout: 300,
  async run(context, { commands, continueOnError }) {
    const results: Envelope[] = [];
    const { session, tabId } = context.address;
    let bytes = 0;
    for (const { id = null, method, params, on = context.port.name } of commands) {
      if (bytes > limits.batchResultBytes) {
        const message = `It did not run, as the results before it are over ${limits.batchResultBytes} bytes.`;
        results.push(failureOf(id, new AtlError("too_large", message, "Send the rest in another batch.")));
        break;
      }
      const address = { ...(session && { session }), ...(tabId && on === "browser" && { tabId }) };
      const envelope = await context.call(on, method, { ...address, ...params });
      results.push({ ...envelope, id });
      bytes += Buffer.byteLength(JSON.stringify(envelope));
      if (!envelope.success && (!continueOnError || context.deadline.signal.aborted)) break;
    }
    const failedAt = results.findIndex((envelope) => !envelope.success);
    if (failedAt < 0) return { results: results.map((envelope) => ({ ...envelope })) };
    const { code, error, hint } = results[failedAt] as Failure;
    throw new AtlError(code, `Step ${failedAt + 1} (${commands[failedAt]?.method}) failed: ${error}`, hint, {
      results,
      failedAt,
    });
  },
});
