import { writeFile } from "node:fs/promises";
import { cpus } from "node:os";
import { Argument, Command } from "commander";
import { startRealPages, type RealPages } from "../test/support/real-pages.ts";
import { chartOf } from "./chart.ts";
import { commands } from "./suites/commands.ts";
import { flow } from "./suites/flow.ts";
import { footprint } from "./suites/footprint.ts";
import { native } from "./suites/native.ts";
import { operations } from "./suites/operations.ts";
import { outlines } from "./suites/outlines.ts";
import { profile } from "./suites/profile.ts";
import { sameEngine } from "./suites/same-engine.ts";
import { engineAlone, failuresIn, isAtl, markdownOf, ratioOf, type Table } from "./table.ts";

type Suite = (pages: RealPages, rounds: number, only?: RegExp) => Promise<Table[]>;

const suites: Record<string, Suite> = {
  operations,
  flow,
  "same-engine": sameEngine,
  footprint,
  native,
  outlines,
  profile,
  commands,
};

const program = new Command("npm run bench --")
  .addArgument(new Argument("[suites...]", "all by default").choices(Object.keys(suites)))
  .option("--rounds <count>", "timed rounds for each figure", Number, 7)
  .option("--only <pattern>", "only the rows whose label matches", (pattern) => new RegExp(pattern))
  .option("--chart <file>", "draw the main ratios in this SVG file")
  .parse();
const { rounds, only, chart } = program.opts();

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}. Medians, with quartiles.\n`,
);
const pages = await startRealPages();
const tables: Table[] = [];
for (const name of program.args.length > 0 ? program.args : Object.keys(suites)) {
  const results = (await suites[name]!(pages, rounds, only)).filter(({ rows }) => rows.length > 0);
  for (const table of results) console.log(`${markdownOf(table)}\n`);
  tables.push(...results);
}
await pages.stop();
if (chart) {
  const bars = tables
    .flatMap(({ rows }) => rows)
    .flatMap((row) =>
      row.charted ? { label: row.charted, ratio: ratioOf(row) ?? 0, target: row.target! } : [],
    );
  await writeFile(chart, chartOf(bars));
}
if (tables.flatMap(failuresIn).some(({ tool }) => isAtl(tool) || tool === engineAlone)) process.exitCode = 1;
