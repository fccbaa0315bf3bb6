import type { Command } from "./command.ts";
import type { TargetSummary } from "./events.ts";
import { hiddenMark } from "./screen/text.ts";
import { withoutUrlPasswords } from "./urls.ts";

/** A call's parameters as events may show them. */
export function publicParams(
  command: Command,
  params: Record<string, unknown>,
  targets: TargetSummary[],
  hidden: string[],
): Record<string, unknown> {
  const wentToPlainField = targets.length > 0 && !targets.some((target) => target.secure);
  const secret = wentToPlainField ? hidden : [...hidden, ...(command.secret ?? [])];
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => {
      if (secret.includes(name)) return [name, hiddenMark];
      return [name, name === "url" && typeof value === "string" ? withoutUrlPasswords(value) : value];
    }),
  );
}
