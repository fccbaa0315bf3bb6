import { distance } from "fastest-levenshtein";
import { fold } from "./screen/text.ts";

const comparedLength = 60;

/** The candidates most like `wanted`, best first. */
export function nearest(wanted: string, candidates: Iterable<string>, count: number): string[] {
  const folded = fold(wanted.slice(0, comparedLength));
  return [...new Set(candidates)]
    .map((candidate) => {
      const other = fold(candidate.slice(0, comparedLength));
      const related = other.includes(folded) || folded.includes(other);
      const gap = distance(folded, other) / Math.max(folded.length, other.length, 1);
      return { candidate, gap: related ? gap / 2 : gap };
    })
    .sort((a, b) => a.gap - b.gap)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

export function nearestHint(wanted: string, candidates: Iterable<string>): string {
  return `Did you mean ${JSON.stringify(nearest(wanted, candidates, 1)[0])}?`;
}
