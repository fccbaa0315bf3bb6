import { describePlace } from "../format/mistakes.ts";
import { countOf, statuses, type FlowFailure, type SuiteResult } from "../results.ts";

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function tally(suite: SuiteResult): string {
  const counts = statuses.filter((status) => countOf(suite, status) > 0);
  return counts.map((status) => `${countOf(suite, status)} ${status}`).join(", ") || "No flows";
}

export function failureLines({ step, code, message, hint }: FlowFailure): string[] {
  const where = step ? `${describePlace(step.at)}: ${step.label}` : "The flow got no device.";
  return [where, `${code}: ${message}`, ...(hint ? [hint] : [])];
}
