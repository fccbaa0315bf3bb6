import { rm } from "node:fs/promises";
import { createPhone, instant, startWda } from "../../test/stand-ins/wda/index.ts";
import { scratchFolder, startAtl, type TestAtl } from "../../test/support/atl.ts";
import { startSite } from "../../test/support/site.ts";
import { input } from "../commands/input.ts";
import { connectInterfaces, type Interface } from "../commands/interfaces.ts";
import { logs } from "../commands/logs.ts";
import { reading } from "../commands/reading.ts";
import type { Stage, Workload } from "../commands/stage.ts";
import { state } from "../commands/state.ts";
import { browserStops, nativeStops, stepOf } from "../commands/stops.ts";
import { tabs } from "../commands/tabs.ts";
import { tour } from "../commands/tour.ts";
import { medianOf, type Row, type Table } from "../table.ts";

const searchResults =
  '<div class="result"><h2><a href="https://shop.test/mugs">Blue mugs</a></h2><p>Mugs of all sizes.</p></div>';

/** A workload's rows: at its usual size, at ten times that, and the one over the other. */
async function measure(
  { label, usual: [usual, unit], prepare }: Workload,
  stage: Stage,
  ways: Interface[],
  rounds: number,
) {
  const times: Row[] = [];
  for (const count of [usual, 10 * usual]) {
    const sized = `${label}: ${count.toLocaleString("en")} ${unit}`;
    times.push(...(await tour([[sized, await prepare(stage, count)]], ways, rounds)));
  }
  const ratios = ways.flatMap(({ name }) => {
    const [small, large] = times.map(({ figures }) => medianOf(figures[name]));
    return small && large ? [[name, large / small]] : [];
  });
  return { times, growth: { label, figures: Object.fromEntries(ratios) } };
}

/** Runs `work` on an ATL of its own, which it may leave in any state. */
async function withInterfaces<Result>(
  args: string[],
  port: "browser" | "native",
  work: (atl: TestAtl, ways: Interface[]) => Promise<Result>,
) {
  const atl = await startAtl({ args });
  const { interfaces, close } = await connectInterfaces(atl, port);
  return work(atl, interfaces).finally(() => close().then(() => atl.stop()));
}

/** There are several hundred figures, so each gets a quarter of the rounds. */
export async function commands(_pages: unknown, allRounds: number, only = /./): Promise<Table[]> {
  const rounds = Math.ceil(allRounds / 4);
  const phone = createPhone(instant);
  const [site, folder, wda] = [await startSite(), await scratchFolder(), await startWda(phone)];
  const [times, growth, cheap]: [Row[], Row[], Row[]] = [[], [], []];
  try {
    await withInterfaces(
      ["--search-url", `${site.page(searchResults)}?q={query}`],
      "browser",
      async (atl, ways) => {
        const stage = { atl, site, folder };
        if (only.test("other browser commands"))
          cheap.push(...(await tour(browserStops(stage).map(stepOf), ways, rounds)));
        for (const workload of [...reading, ...input, ...logs, ...state, ...tabs].filter(({ label }) =>
          only.test(label),
        )) {
          const rows = await measure(workload, stage, ways, rounds);
          times.push(...rows.times);
          growth.push(rows.growth);
        }
      },
    );
    if (only.test("other native commands")) {
      const rows = await withInterfaces(["--wda-url", wda.url], "native", (atl, ways) =>
        tour(nativeStops({ atl, site, folder }, phone).map(stepOf), ways, rounds),
      );
      cheap.push(...rows.map((row) => ({ ...row, label: `native ${row.label}` })));
    }
  } finally {
    await Promise.all([site.stop(), wda.stop(), rm(folder, { recursive: true })]);
  }
  return [
    { title: "Commands on a usual input and on ten times as much, in ms", rows: times },
    { title: "The time for ten times the input, over the usual time", rows: growth },
    { title: "The other commands, in ms", rows: cheap },
  ];
}
