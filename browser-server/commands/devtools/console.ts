import { z } from "zod";
import { consoleOf } from "../../devtools/devtools.ts";
import { defineCommand } from "../define.ts";
import { logParams, logResult, readLog, redactorFor } from "./reading.ts";

const levels = ["debug", "log", "info", "warning", "error"] as const;

const entry = z.object({
  id: z.number(),
  level: z.enum(levels),
  source: z.string().describe("`console`, `exception`, `network`, `security` and so on."),
  text: z.string(),
  url: z.string().optional(),
  line: z.number().optional(),
  stack: z.array(z.string()).optional(),
  count: z.number().optional().describe("How often it came in a row, if more than once."),
  time: z.number().describe("Milliseconds since 1970."),
});

export const consoleMessages = defineCommand({
  summary: "List the tab's console messages and uncaught errors.",
  params: logParams.extend({
    level: z
      .enum([...levels, "warn"])
      .optional()
      .describe("Only messages of this level."),
    text: z.string().optional().describe("Only messages that contain this, in any case."),
  }),
  result: logResult.extend({ entries: z.array(entry) }),
  positional: ["level"],
  example: { level: "error" },
  readOnly: true,
  queued: false,
  async run({ screen, hub }, { level, text, redact, ...window }) {
    const hide = redactorFor(hub, redact);
    const { entries, ...counts } = readLog(
      consoleOf(screen.tab),
      window,
      (one) =>
        one.level.startsWith(level ?? "") &&
        (text === undefined || hide.text(one.text).toLowerCase().includes(text.toLowerCase())),
    );
    const shown = entries.map((one) => ({
      ...one,
      text: hide.text(one.text),
      url: one.url && hide.text(one.url),
      stack: one.stack?.map((line) => hide.text(line)),
      count: one.count > 1 ? one.count : undefined,
    }));
    return { entries: shown, ...counts };
  },
});
