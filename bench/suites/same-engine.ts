import assert from "node:assert/strict";
import type { RealPages } from "../../test/support/real-pages.ts";
import { startSite } from "../../test/support/site.ts";
import { each, interleave, type Trial } from "../measure.ts";
import type { Row, Table } from "../table.ts";
import { startAtlBrowser } from "../tools/atl.ts";
import { startBareWebKit } from "../tools/bare-webkit.ts";
import { phone, type Driver } from "../tools/browser.ts";
import { startWebKitDriver } from "../tools/webkit-driver.ts";
import { pngSize } from "./operations.ts";

type Bare = Pick<Driver, "name" | "evaluate" | "screenshot"> & { open(url: string): Promise<unknown> };

const state = 'location.href.split("#")[0] + " " + document.readyState';

/** Each operation's target, and its trial. */
const work: Record<string, [number, (tool: Bare, url: string) => Trial]> = {
  navigate: [
    2,
    (tool, url) => ({
      run: (round) => tool.open(`${url}?${round}`),
      check: async (_reply, round) => assert.equal(await tool.evaluate(state), `${url}?${round} complete`),
    }),
  ],
  evaluate: [
    2,
    (tool) => ({
      leavesNoWork: true,
      run: (round) => tool.evaluate(`2 * ${round}`),
      check: (value, round) => assert.equal(value, 2 * round),
    }),
  ],
  screenshot: [
    1.3,
    (tool) => ({
      run: () => tool.screenshot(),
      check: (png) => assert.ok(pngSize(png).width >= phone.width),
    }),
  ],
};

export async function sameEngine(pages: RealPages, rounds: number): Promise<Table[]> {
  const [atl, peer, engine] = [await startAtlBrowser(), await startWebKitDriver(), await startBareWebKit()];
  const site = await startSite();
  const { driver } = peer;
  const call = (method: string, params: object) => atl.http.call(method, { ...params, changes: false });
  const tools: Bare[] = [
    {
      ...atl,
      open: (url) => call("goto", { url }),
      evaluate: async (script) => (await call("evaluate", { script })).value,
    },
    {
      name: "webdriverio, WebKitWebDriver",
      open: (url) => driver.navigateTo(url),
      evaluate: (expression) => driver.executeScript(`return ${expression}`, []),
      screenshot: async () => Buffer.from(await driver.takeScreenshot(), "base64"),
    },
    engine,
  ];
  const rows: Row[] = [];
  try {
    const small = site.page("<title>Small</title><h1>A small page</h1><button>Go</button>");
    for (const [page, url] of Object.entries({ "small page": small, TodoMVC: pages.urls.todo })) {
      for (const [operation, [target, trialFor]] of Object.entries(work)) {
        const trials = each(tools, (tool) => trialFor(tool, url));
        const figures = await interleave(trials, (operation === "evaluate" ? 50 : 3) * rounds);
        const label = `${page}: ${operation}`;
        rows.push({ label, figures, target, charted: `Same engine, ${label}` });
      }
    }
    return [{ title: "On the same engine, with `changes: false`, in ms", rows }];
  } finally {
    await Promise.all([atl, peer, engine, site].map((part) => part.stop()));
  }
}
