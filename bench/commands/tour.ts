import { reasonOf, spreadOf, type Figure } from "../measure.ts";
import type { Row } from "../table.ts";
import type { Interface } from "./interfaces.ts";
import { times, type TrialFor } from "./stage.ts";

/**
 * Takes one interface after another through steps that may lead from one to the next.
 * They share one server, so one turn warms it up for all.
 */
export async function tour(
  steps: [label: string, trialFor: TrialFor][],
  ways: Interface[],
  rounds: number,
): Promise<Row[]> {
  const rows = steps.map(([label, trialFor]) => ({
    label,
    cells: ways.map((way) => ({ way, trial: trialFor(way), ms: [] as number[], failed: "" })),
  }));
  const columns = ways.map((_way, at) => rows.map(({ cells }) => cells[at]!).filter(({ trial }) => trial));
  const used = columns.filter(({ length }) => length > 0);
  for (const [turn, column] of [used[0]!, ...times(rounds, () => used).flat()].entries()) {
    for (const cell of column) {
      try {
        await cell.trial!.before?.(turn);
        const startedAt = performance.now();
        const reply = await cell.trial!.run();
        if (turn > 0) cell.ms.push(performance.now() - startedAt);
        await cell.trial!.check(reply, turn);
      } catch (error) {
        cell.failed = reasonOf(error);
      }
    }
  }
  return rows.map(({ label, cells }) => ({
    label,
    figures: Object.fromEntries(
      cells
        .filter(({ trial }) => trial)
        .map(({ way, ms, failed }): [string, Figure] => [way.name, failed ? { failed } : spreadOf(ms)]),
    ),
  }));
}
