import assert from "node:assert/strict";
import { spreadOf, type Figure } from "../measure.ts";
import type { Row } from "../table.ts";
import type { Interface, Params, Reply } from "./interfaces.ts";
import { shows, times } from "./stage.ts";

/** A command, and words that its reply must show or a check of its effect. */
export type Stop = [
  method: string,
  params: Params | (() => Promise<Params>),
  outcome: string | ((reply: Reply) => unknown),
];

/** Takes each interface through stops that lead from one to the next. The first round warms up. */
export async function tour(stops: Stop[], ways: Interface[], rounds: number): Promise<Row[]> {
  const samples = new Map(stops.map(([method]) => [method, ways.map((): number[] => [])]));
  const failures = new Map<number[], Figure>();
  for (const [turn, way] of [ways[0]!, ...times(rounds, () => ways).flat()].entries()) {
    for (const [method, given, outcome] of stops) {
      const ms = samples.get(method)![ways.indexOf(way)]!;
      try {
        const params = typeof given === "function" ? await given() : given;
        const startedAt = performance.now();
        const reply = await way.call(method, params);
        if (turn > 0) ms.push(performance.now() - startedAt);
        if (typeof outcome === "string") shows(reply, outcome);
        else assert.notEqual(await outcome(reply), false, "It had no effect.");
      } catch (error) {
        failures.set(ms, { failed: (error as Error).message.replace(/\s+/g, " ").slice(0, 300) });
      }
    }
  }
  return Array.from(samples, ([label, lists]) => ({
    label,
    figures: Object.fromEntries(lists.map((ms, at) => [ways[at]!.name, failures.get(ms) ?? spreadOf(ms)])),
  }));
}
