import { z } from "zod";
import type { Hub } from "../../../core/hub.ts";
import type { BoundedLog } from "../../devtools/bounded-log.ts";
import { noRedaction, redactor, type Redactor } from "../../devtools/redaction.ts";

export const redactParam = z.boolean().default(true).describe("False shows credentials and passwords.");

export function redactorFor(hub: Hub, redact: boolean): Redactor {
  return redact ? redactor(hub.passwords) : noRedaction;
}

export const urlFilterParam = z
  .string()
  .max(2000)
  .optional()
  .describe("Only URLs that contain this text, or match this glob.");

export const logParams = z.object({
  limit: z.number().int().min(1).max(1000).default(50).describe("The most entries, counted from the newest."),
  after: z.number().int().min(0).default(0).describe("Only entries with a greater id."),
  clear: z.boolean().default(false).describe("Empty the log after reading it."),
  redact: redactParam,
});

export const logResult = z.object({
  total: z.number().describe("How many entries match, before `limit`."),
  dropped: z.number().optional().describe("How many old entries the full log has let go."),
});

export function readLog<Entry extends { id: number }>(
  log: BoundedLog<Entry>,
  { limit, after, clear }: Omit<z.output<typeof logParams>, "redact">,
  matches: (entry: Entry) => boolean,
): { entries: Entry[] } & z.output<typeof logResult> {
  const all = log.entries.filter((entry) => entry.id > after && matches(entry));
  const dropped = log.dropped || undefined;
  if (clear) log.clear();
  return { entries: all.slice(-limit), total: all.length, dropped };
}
