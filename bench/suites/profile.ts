import type { RealPages } from "../../test/support/real-pages.ts";
import { interleave, spreadOf, type Trial } from "../measure.ts";
import { blankPage, pageWork } from "../pages.ts";
import { familyOf, threadTimes } from "../processes.ts";
import type { Row, Table } from "../table.ts";
import { atlOverHttp } from "../ten-steps.ts";
import { startAtlBrowser } from "../tools/atl.ts";
import { flowTrial } from "./flow.ts";
import { trialsOf } from "./operations.ts";

/** A thread belongs to the first part that fits. The page's thread also runs ATL's script in the page. */
const parts = {
  "ATL's process": /^node\//,
  "page's thread": /^(WebKitWebProces)\/\1$/,
  "WebKit's other threads": /^WebKitWebProces\//,
  "host, X and network": /./,
};

const withoutShadows = `document.head.appendChild(document.createElement("style")).textContent = "*{box-shadow:none!important}"`;

/** Where the CPU time goes in the work at which ATL is weakest. */
export async function profile(pages: RealPages, rounds: number): Promise<Table[]> {
  const atl = await startAtlBrowser();
  const rows: Row[] = [];

  async function measure(label: string, trial: Trial) {
    const used: Record<string, number[]> = Object.fromEntries(Object.keys(parts).map((part) => [part, []]));
    const times = () => threadTimes(familyOf(atl.pid()));
    const run: Trial["run"] = async (round, untimed) => {
      let before = new Map<string, number>();
      await untimed(async () => (before = new Map(times().map(({ id, ms }) => [id, ms]))));
      const result = await trial.run(round, untimed);
      await untimed(async () => {
        for (const samples of Object.values(used)) samples[round] = 0;
        for (const { id, name, ms } of times()) {
          const [part] = Object.entries(parts).find(([, pattern]) => pattern.test(name))!;
          used[part]![round]! += Math.max(0, ms - (before.get(id) ?? 0));
        }
      });
      return result;
    };
    const figures = await interleave({ "ATL, elapsed": { ...trial, run } }, rounds);
    const medians = Object.entries(used).map(([part, samples]) => [part, spreadOf(samples.slice(1)).median]);
    rows.push({ label, figures: { ...figures, ...Object.fromEntries(medians) } });
  }

  try {
    for (const page of ["form", "table", "todo"] as const) {
      const trials = trialsOf(atl, pages.urls[page], blankPage(pages), pageWork[page]);
      for (const name of ["open and see", "fill", "screenshot"])
        await measure(`${page}: ${name}`, trials[name]!);
      await atl.tamper(withoutShadows);
      await measure(`${page}: screenshot, with no shadows`, trials.screenshot!);
    }
    await measure("the ten-step flow", flowTrial(pages, atl, atlOverHttp(atl.http)));
  } finally {
    await atl.stop();
  }
  return [{ title: "Where ATL's time goes: elapsed, then CPU, in ms", rows, alone: true }];
}
