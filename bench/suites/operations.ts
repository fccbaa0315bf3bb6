import assert from "node:assert/strict";
import type { RealPages } from "../../test/support/real-pages.ts";
import { each, interleave, type Trial } from "../measure.ts";
import { blankPage, pageWork, type PageWork } from "../pages.ts";
import { engineAlone, geometricMean, isAtl, leadOf, ratioOf, type Row, type Table } from "../table.ts";
import { startAgentBrowser } from "../tools/agent-browser.ts";
import { startAtlBrowser } from "../tools/atl.ts";
import { loading, startBareWebKit } from "../tools/bare-webkit.ts";
import { phone, type Browser, type Driver } from "../tools/browser.ts";
import { startPlaywright } from "../tools/playwright.ts";

export function pngSize(png: Buffer) {
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

/** Shown beside the six operations, and left out of their mean. */
const extra = "fill and see";

/** Touches the page, so that no tool can answer a look from its last one. */
export const disturb = (tool: Driver, round: number) =>
  tool.tamper(`document.body.appendChild(document.createElement("span")).textContent = "${round}"`);

function filling(tool: Driver, work: PageWork, then?: () => Promise<unknown>): Trial {
  return {
    before: () => tool.evaluate("document.activeElement.blur() ?? 0"),
    run: (round) => tool.fill(work.fill, `word${round}`).then(then),
    async check(_result, round) {
      const held = await tool.evaluate(work.filled ?? `document.querySelector("${work.fill}").value`);
      assert.deepEqual(held.match(/word\d+/g), [`word${round}`], "The field does not hold that word alone.");
    },
  };
}

function sightlessTrials(tool: Driver, work: PageWork): Record<string, Trial> {
  return {
    evaluate: {
      leavesNoWork: true,
      run: (round) => tool.evaluate(`document.title.length + ${round}`),
      check: async (value, round) =>
        assert.equal(value - round, (await tool.evaluate("document.title")).length),
    },
    screenshot: {
      before: (round) => disturb(tool, round),
      run: () => tool.screenshot(),
      check: (png) => assert.deepEqual(pngSize(png), phone),
    },
    fill: filling(tool, work),
  };
}

export function trialsOf(tool: Browser, url: string, blank: string, work: PageWork): Record<string, Trial> {
  const shows = (seen: string) => assert.match(seen, work.shows);
  let unclicked: unknown;
  return {
    "open and see": { before: () => tool.open(blank), run: () => tool.open(url), check: shows },
    look: { before: (round) => disturb(tool, round), run: () => tool.look(), check: shows },
    ...sightlessTrials(tool, work),
    // ATL's reply shows the result already.
    [extra]: filling(tool, work, isAtl(tool.name) ? undefined : () => tool.look()),
    "click and see": {
      before: async () => (unclicked = await tool.evaluate(work.clicked)),
      run: () => tool.click(work.click),
      async check(seen) {
        assert.notEqual(await tool.evaluate(work.clicked), unclicked, "The click did nothing.");
        assert.match(seen, /e\d+\b/);
      },
    },
  };
}

function engineTrials(engine: Driver, url: string, blank: string, work: PageWork): Record<string, Trial> {
  return {
    "open and see": { ...loading(engine, url), before: () => engine.open(blank) },
    ...sightlessTrials(engine, work),
  };
}

async function wholeDocs(tools: Browser[], url: string, rounds: number): Promise<Row> {
  const trials = each(tools, (tool) => ({
    before: (round) => (round === 0 ? tool.open(url) : disturb(tool, round)),
    run: () => tool.lookAtAll(),
    check: (seen) => assert.match(seen, /Built-in Types[^]*str\.zfill[^]*Please donate/),
  }));
  return {
    label: "the whole page",
    figures: await interleave(trials, rounds),
    target: 3,
    charted: "Python docs: the whole page",
  };
}

export async function operations(pages: RealPages, rounds: number, only = /./): Promise<Table[]> {
  const tools = [await startAtlBrowser(), await startAgentBrowser(), await startPlaywright()];
  const engine = await startBareWebKit();
  try {
    const rows: (Row & { operation: string })[] = [];
    for (const [page, work] of Object.entries(pageWork)) {
      const url = pages.urls[page as keyof typeof pageWork];
      const trials = {
        ...each(tools, (tool) => trialsOf(tool, url, blankPage(pages), work)),
        [engine.name]: engineTrials(engine, url, blankPage(pages), work),
      };
      const wanted = Object.keys(trials.ATL!).filter((name) => only.test(`${page}: ${name}`));
      for (const tool of wanted.length > 0 ? [...tools, engine] : []) {
        await tool.open(url);
        if (work.prepare) await tool.evaluate(`${work.prepare} ?? 0`).then(() => tool.open(url));
      }
      for (const operation of wanted) {
        const taking = Object.entries(trials).flatMap(([tool, own]) =>
          own[operation] ? [[tool, own[operation]]] : [],
        );
        const figures = await interleave(
          Object.fromEntries(taking),
          operation === "evaluate" ? 5 * rounds : rounds,
        );
        rows.push({ label: `${page}: ${operation}`, operation, figures, target: 1 });
      }
    }
    const summary = (label: string, group: Row[]): Row => {
      const ratios = group.flatMap((row) => ratioOf(row) ?? []);
      const ceilings = group.flatMap((row) => leadOf(row, engineAlone) ?? []);
      const figures = {
        "ATL's least lead": Math.min(...ratios),
        "ATL's greatest": Math.max(...ratios),
        "ATL slower, in rows": ratios.filter((ratio) => ratio < 1).length,
        ...(ceilings.length === group.length && { [`Best peer ÷ ${engineAlone}`]: geometricMean(ceilings) }),
      };
      return {
        label,
        figures,
        ratio: geometricMean(ratios),
        ...(label !== extra && { target: 2, charted: `Real pages: ${label}` }),
      };
    };
    const names = [...new Set(rows.map(({ operation }) => operation))];
    const docsLook = rows.filter(({ label }) => label === "docs: look");
    return [
      { title: "Each operation on each real page, in ms", rows },
      {
        title: "Across the pages, by geometric mean",
        rows: [
          ...names.map((name) =>
            summary(
              name,
              rows.filter((row) => row.operation === name),
            ),
          ),
          summary(
            "all six",
            rows.filter(({ operation }) => operation !== extra),
          ),
        ],
      },
      {
        title: "Looking at the Python docs page, in ms",
        rows: docsLook[0]
          ? [
              { ...docsLook[0], label: "the screen", target: 20, charted: "Python docs: the screen" },
              await wholeDocs(tools, pages.urls.docs, rounds),
            ]
          : [],
      },
    ];
  } finally {
    await Promise.all([...tools, engine].map((tool) => tool.stop()));
  }
}
