import { z } from "zod";
import type { Command } from "./command.ts";
import type { PortName } from "./envelope.ts";
import { AtlError } from "./errors.ts";
import { limits } from "./limits.ts";
import { didYouMean, misspelt, synonymOf } from "./nearest.ts";
import { shorten } from "./screen/text.ts";

const everyCall = z.object({
  timeout: z
    .number()
    .positive()
    .max(limits.timeoutSeconds)
    .optional()
    .describe("Seconds allowed; 30 by default."),
  agent: z.string().max(200).optional().describe("Names the caller, for locks and the log."),
  session: z.string().max(200).optional().describe("A named session in place of the current one."),
});

/** The parameters that every command of a port takes. */
export const commonParams = {
  browser: everyCall.extend({
    tabId: z.string().max(200).optional().describe("A tab in place of the active one."),
  }),
  native: everyCall,
};

export type CommonParams = z.output<typeof commonParams.browser>;

/** A file or session name that cannot leave its folder. */
export const bareName = z
  .string()
  .min(1)
  .max(120)
  .regex(/^(?!\.)[^/\\\p{Cc}]+$/u, "must be a bare name: no slash, and no dot at the start");

const schemas = { browser: new WeakMap<Command, z.ZodObject>(), native: new WeakMap<Command, z.ZodObject>() };

/** All that a command takes on a port. */
export function paramsOf(command: Command, port: PortName): z.ZodObject {
  const schema =
    schemas[port].get(command) ?? z.strictObject({ ...commonParams[port].shape, ...command.params.shape });
  schemas[port].set(command, schema);
  return schema;
}

/** Parses outside input, or fails with a `bad_request` that names the first thing wrong. */
export function parseStrictly<Schema extends z.ZodObject>(
  schema: Schema,
  input: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input, { reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const names = Object.keys(schema.shape);
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys" && issue.path.length === 0);
  if (unknown?.code === "unrecognized_keys") {
    const key = shorten(unknown.keys[0] ?? "", 80);
    // A stray name beside a missing one most likely stands for it, as `text` for fill's `value`.
    const [missing, another] = issues.filter((issue) => isMissing(issue) && issue.path.length === 1);
    const meant =
      misspelt(key, names) ?? (another ? undefined : missing?.path.join()) ?? synonymOf(key, names);
    const guess = meant === undefined ? "" : ` ${didYouMean(meant)}`;
    throw new AtlError("bad_request", `${subject} takes no "${key}".${guess}`, takes(names));
  }
  const [issue] = issues as [z.core.$ZodIssue];
  const [name] = issue.path;
  if (name === undefined)
    throw new AtlError("bad_request", `${subject} must be a JSON object.`, takes(names));
  const path = `"${shorten(issue.path.join("."), 80)}"`;
  const reason = shorten(issue.message.replace(/^Invalid \w+: /, ""), 300);
  const about = (schema.shape[String(name)] as z.ZodType).description;
  throw new AtlError(
    "bad_request",
    `${subject} ${isMissing(issue) ? `needs ${path}` : `has a bad ${path}: ${reason}`}.`,
    about ? `\`${String(name)}\`: ${about}` : takes(names),
  );
}

function isMissing(issue: z.core.$ZodIssue): boolean {
  return issue.input === undefined && issue.code !== "custom";
}

/** A command's own parameters come first. */
function takes(names: string[]): string {
  const isCommon = (name: string): number => Number(name in commonParams.browser.shape);
  return `It takes: ${names.toSorted((a, b) => isCommon(a) - isCommon(b)).join(", ")}.`;
}
