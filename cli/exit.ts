import { AtlError } from "../core/errors.ts";
import { failureOf } from "../core/failure.ts";
import { failureText } from "./text.ts";

/** After `--`, every word is an argument. */
export function hasFlag(words: string[], ...flags: string[]): boolean {
  return flags.includes(words.find((word) => word === "--" || flags.includes(word)) ?? "");
}

/** Reports a failure as a failed command is reported. Any other exception is a bug, and keeps its stack. */
export function exitWith(error: unknown, words: string[]): void {
  if (!(error instanceof AtlError)) throw error;
  const failure = failureOf(null, error);
  if (hasFlag(words, "--json")) console.log(JSON.stringify(failure));
  console.error(failureText(failure));
  process.exitCode = 1;
}
