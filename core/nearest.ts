import { distance } from "fastest-levenshtein";
import { fold } from "./screen/text.ts";

const comparedLength = 60;

/** What other tools call our commands and parameters. */
const ourWordFor = new Map([
  ["navigate", "goto"],
  ["open", "goto"],
  ["visit", "goto"],
  ["back", "goBack"],
  ["forward", "goForward"],
  ["refresh", "reload"],
  ["text", "name"],
]);

const compared = (word: string): string => fold(word.slice(0, comparedLength));

/** From 0 for the same word to 1 for nothing in common. */
function gapBetween(one: string, other: string): number {
  const gap = distance(one, other) / Math.max(one.length, other.length, 1);
  return other.includes(one) || one.includes(other) ? gap / 2 : gap;
}

/** The candidates most like `wanted`, best first. */
export function nearest(wanted: string, candidates: Iterable<string>, count: number): string[] {
  const folded = compared(wanted);
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, gap: gapBetween(folded, compared(candidate)) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/** The candidate that `wanted` is a misspelling of, if any is that close. */
export function misspelt(wanted: string, candidates: string[]): string | undefined {
  const typed = compared(wanted);
  const letters = (word: string): string => word.split("").sort().join("");
  return nearest(wanted, candidates, 3).find(
    (name) => gapBetween(typed, compared(name)) < 0.5 || letters(typed) === letters(compared(name)),
  );
}

/** The candidate that other tools call `wanted`. */
export function synonymOf(wanted: string, candidates: string[]): string | undefined {
  return candidates.find((name) => name === ourWordFor.get(wanted));
}

export function didYouMean(name: string | undefined): string {
  return `Did you mean ${JSON.stringify(name)}?`;
}

export function nearestHint(wanted: string, candidates: Iterable<string>): string {
  const names = [...candidates];
  return didYouMean(synonymOf(wanted, names) ?? nearest(wanted, names, 1)[0]);
}
