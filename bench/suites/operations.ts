import assert from "node:assert/strict";
import type { RealPages } from "../../test/support/real-pages.ts";
import { each, interleave, type Trial } from "../measure.ts";
import { blankPage, pageWork, type PageWork } from "../pages.ts";
import { geometricMean, isAtl, ratioOf, type Row, type Table } from "../table.ts";
import { startAgentBrowser } from "../tools/agent-browser.ts";
import { startAtlBrowser } from "../tools/atl.ts";
import { phone, type Browser } from "../tools/browser.ts";
import { startPlaywright } from "../tools/playwright.ts";

export function pngSize(png: Buffer) {
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

/** Shown beside the six operations, and left out of their mean. */
const extra = "fill and see";

/** Touches the page, so that no tool can answer a look from its last one. */
export const disturb = (tool: Browser, round: number) =>
  tool.tamper(`document.body.appendChild(document.createElement("span")).textContent = "${round}"`);

export function trialsFor(
  url: string,
  blank: string,
  work: PageWork,
): Record<string, (tool: Browser) => Trial> {
  const shows = (seen: string) => assert.match(seen, work.shows);
  const filling = (tool: Browser, fill: (word: string) => Promise<unknown>): Trial => ({
    before: () => tool.evaluate("document.activeElement.blur() ?? 0"),
    run: (round) => fill(`word${round}`),
    async check(_result, round) {
      const held = await tool.evaluate(work.filled ?? `document.querySelector("${work.fill}").value`);
      assert.deepEqual(held.match(/word\d+/g), [`word${round}`], "The field does not hold that word alone.");
    },
  });
  return {
    "open and see": (tool) => ({
      before: () => tool.open(blank),
      run: () => tool.open(url),
      check: shows,
    }),
    look: (tool) => ({ before: (round) => disturb(tool, round), run: () => tool.look(), check: shows }),
    evaluate: (tool) => ({
      leavesNoWork: true,
      run: (round) => tool.evaluate(`document.title.length + ${round}`),
      check: async (value, round) =>
        assert.equal(value - round, (await tool.evaluate("document.title")).length),
    }),
    screenshot: (tool) => ({
      before: (round) => disturb(tool, round),
      run: () => tool.screenshot(),
      check: (png) => assert.deepEqual(pngSize(png), phone),
    }),
    fill: (tool) => filling(tool, (word) => tool.fill(work.fill, word)),
    // ATL's reply shows the result already.
    [extra]: (tool) =>
      filling(tool, (word) => tool.fill(work.fill, word).then(() => isAtl(tool.name) || tool.look())),
    "click and see": (tool) => {
      let before: unknown;
      return {
        before: async () => (before = await tool.evaluate(work.clicked)),
        run: () => tool.click(work.click),
        async check(seen) {
          assert.notEqual(await tool.evaluate(work.clicked), before, "The click did nothing.");
          assert.match(seen, /e\d+\b/);
        },
      };
    },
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
  try {
    const rows: (Row & { operation: string })[] = [];
    for (const [page, work] of Object.entries(pageWork)) {
      const url = pages.urls[page as keyof typeof pageWork];
      const wanted = Object.entries(trialsFor(url, blankPage(pages), work)).filter(([name]) =>
        only.test(`${page}: ${name}`),
      );
      for (const tool of wanted.length > 0 ? tools : []) {
        await tool.open(url);
        if (work.prepare) await tool.evaluate(`${work.prepare} ?? 0`).then(() => tool.open(url));
      }
      for (const [operation, trialFor] of wanted) {
        const figures = await interleave(
          each(tools, trialFor),
          operation === "evaluate" ? 5 * rounds : rounds,
        );
        rows.push({ label: `${page}: ${operation}`, operation, figures, target: 1 });
      }
    }
    const summary = (label: string, group: Row[]): Row => {
      const ratios = group.flatMap((row) => ratioOf(row) ?? []);
      const figures = {
        "ATL's least lead": Math.min(...ratios),
        "ATL's greatest": Math.max(...ratios),
        "ATL slower, in rows": ratios.filter((ratio) => ratio < 1).length,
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
    await Promise.all(tools.map((tool) => tool.stop()));
  }
}
