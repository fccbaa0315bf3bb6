import type { PortName } from "../core/envelope.ts";
import { refPattern } from "../core/screen/model.ts";

const plainSelector =
  /^(?:xpath=|[#.][A-Za-z_]|\[[\w-]+(?:\]$|[~|^$*]?=)|[a-z][a-z\d-]*(?:#[A-Za-z_]|\[[a-z]))/;
// After any other word, a dot or a colon is more likely prose: "example.com", "note:this".
const tagSelector =
  /^(?:a|button|div|form|h[1-6]|img|input|label|li|nav|p|select|span|table|td|textarea|tr|ul)(?:[.:][A-Za-z]| ?> ?\S)/;

/** Reads one word as a ref, a selector or a name. `css=` and `name=` settle a doubtful one. */
export function targetOf(word: string, port: PortName): Record<string, string> {
  if (refPattern.test(word)) return { ref: word };
  if (word.startsWith("name=")) return { name: word.slice("name=".length) };
  if (port === "native") return { name: word };
  if (word.startsWith("css=")) return { selector: word.slice("css=".length) };
  return plainSelector.test(word) || tagSelector.test(word) ? { selector: word } : { name: word };
}

/** The positionals that `wordCount` words go to. With too few words, an optional target goes without. */
export function slotsFor(
  { positional, needsTarget }: { positional: string[]; needsTarget?: boolean },
  wordCount: number,
  isRequired: (slot: string) => boolean | undefined,
): string[] {
  const hasTarget = needsTarget || wordCount > positional.filter(isRequired).length;
  return positional.filter((slot) => slot !== "target" || hasTarget);
}
