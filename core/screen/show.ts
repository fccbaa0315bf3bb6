import type { Deadline } from "../deadline.ts";
import { memoryOf } from "./memory.ts";
import { outlineOf } from "./outline.ts";
import { partOf } from "./paging.ts";
import type { Screen } from "./screen.ts";

/** The default budget, in characters, for an outline of the screen and for `changes`. */
export const screenBudget = 2200;

/** Keeps an outline within its budget, and says what was left out. */
export function budgeted(
  outline: string,
  maxChars = screenBudget,
  from?: string,
): { outline: string; cursor?: string } {
  const { text, cursor } = partOf(outline, maxChars, from);
  if (cursor === undefined) return { outline: text };
  const lines = outline.slice(Number.parseInt(cursor)).split("\n").length;
  return { outline: `${text.trimEnd()}\n… ${lines} more lines: observe with cursor ${cursor}`, cursor };
}

/** The outline of what is on the screen now. Later `changes` are relative to it. */
export async function showScreen(screen: Screen, deadline: Deadline): Promise<string> {
  const reading = await screen.read({ scope: "screen" }, deadline);
  memoryOf(screen).shown = reading;
  return budgeted(outlineOf(reading)).outline;
}

/** For when the screen has changed and the caller was not shown how. */
export function forgetShown(screen: Screen): void {
  memoryOf(screen).shown = undefined;
}
