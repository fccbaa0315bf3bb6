import { readFileSync } from "node:fs";
import { setTimeout as rest } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { shorten, tidy } from "../core/screen/text.ts";

/** One tool's way to do one piece of work. Only `run` is timed. */
export interface Trial<Result = any> {
  /** It leaves a browser nothing to paint, so the next trial follows at once. */
  leavesNoWork?: boolean;
  before?(round: number): Promise<unknown>;
  /** `untimed` stops the clock for work that only serves the check. */
  run(round: number, untimed: (work: () => Promise<unknown>) => Promise<void>): Promise<Result>;
  /** Throws unless the work was really done. */
  check(result: Result, round: number): unknown;
}

export interface Spread {
  median: number;
  /** The quartiles. */
  low: number;
  high: number;
}

/** A spread, or why there is none. */
export type Figure = Spread | { failed: string };

export function spreadOf(samples: number[]): Spread {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => {
    const place = share * (sorted.length - 1);
    return (sorted[Math.floor(place)]! + sorted[Math.ceil(place)]!) / 2;
  };
  return { median: at(0.5), low: at(0.25), high: at(0.75) };
}

/** Why a trial failed, on one line. */
export const reasonOf = (error: unknown) => shorten(tidy(messageOf(error)), 300);

const quietMs = 40;
const longestCoolDownMs = 1000;

/** A browser goes on painting and compiling after it replies; the next trial should not pay for that. */
async function coolDown() {
  const othersRun = () => !/ 1\/\d+ /.test(readFileSync("/proc/loadavg", "utf8"));
  const startedAt = performance.now();
  let busyAt = startedAt;
  while (performance.now() < Math.min(busyAt + quietMs, startedAt + longestCoolDownMs)) {
    await rest(5);
    if (othersRun()) busyAt = performance.now();
  }
}

/**
 * Times each trial once in each round, in an order that rotates, after one round of warming up.
 * A trial that ever gives a wrong result gets no figure.
 */
export async function interleave(
  trials: Record<string, Trial>,
  rounds: number,
): Promise<Record<string, Figure>> {
  const runs = Object.entries(trials).map(([name, trial]) => ({
    name,
    trial,
    ms: [] as number[],
    failed: "",
  }));
  for (let round = 0; round <= rounds; round++) {
    const first = round % runs.length;
    for (const entry of [...runs.slice(first), ...runs.slice(0, first)].filter(({ failed }) => !failed)) {
      try {
        await entry.trial.before?.(round);
        if (!entry.trial.leavesNoWork) await coolDown();
        let startedAt = performance.now();
        const result = await entry.trial.run(round, async (work) => {
          const pausedAt = performance.now();
          await work();
          startedAt += performance.now() - pausedAt;
        });
        const ms = performance.now() - startedAt;
        await entry.trial.check(result, round);
        if (round > 0) entry.ms.push(ms);
      } catch (error) {
        entry.failed = reasonOf(error);
      }
    }
  }
  return Object.fromEntries(runs.map(({ name, ms, failed }) => [name, failed ? { failed } : spreadOf(ms)]));
}

/** The same work for each tool, by its name. */
export function each<Tool extends { name: string }, Work = Trial>(
  tools: Tool[],
  trialFor: (tool: Tool) => Work,
) {
  return Object.fromEntries(tools.map((tool) => [tool.name, trialFor(tool)]));
}
