import assert from "node:assert/strict";
import type { RealPages } from "../../test/support/real-pages.ts";
import { startSite } from "../../test/support/site.ts";
import { interleave, type Trial } from "../measure.ts";
import type { Row, Table } from "../table.ts";
import { startAtlBrowser } from "../tools/atl.ts";
import { phone } from "../tools/browser.ts";
import { startWebKitDriver } from "../tools/webkit-driver.ts";
import { pngSize } from "./operations.ts";

export async function sameEngine(pages: RealPages, rounds: number): Promise<Table[]> {
  const [atl, peer, site] = [await startAtlBrowser(), await startWebKitDriver(), await startSite()];
  const { driver } = peer;
  const call = (method: string, params: object) => atl.http.call(method, { ...params, changes: false });
  const rows: Row[] = [];

  async function compare(label: string, target: number, ours: Trial, theirs: Trial) {
    const figures = await interleave(
      { ATL: ours, "webdriverio, WebKitWebDriver": theirs },
      (ours.leavesNoWork ? 50 : 3) * rounds,
    );
    rows.push({ label, figures, target, charted: `Same engine, ${label}` });
  }

  try {
    const small = site.page("<title>Small</title><h1>A small page</h1><button>Go</button>");
    for (const [page, url] of Object.entries({ "small page": small, TodoMVC: pages.urls.todo })) {
      const arrived = (href: string, round: number) => assert.equal(href, `${url}?${round} complete`);
      const state = 'location.href.split("#")[0] + " " + document.readyState';
      await compare(
        `${page}: navigate`,
        2,
        {
          run: (round) => call("goto", { url: `${url}?${round}` }),
          check: async (_reply, round) => arrived(await atl.evaluate(state), round),
        },
        {
          run: (round) => driver.navigateTo(`${url}?${round}`),
          check: async (_reply, round) => arrived(await driver.executeScript(`return ${state}`, []), round),
        },
      );
      const isDouble = (value: number, round: number) => assert.equal(value, 2 * round);
      await compare(
        `${page}: evaluate`,
        2,
        {
          leavesNoWork: true,
          run: async (round) => (await call("evaluate", { script: `2 * ${round}` })).value,
          check: isDouble,
        },
        {
          leavesNoWork: true,
          run: (round) => driver.executeScript(`return 2 * ${round}`, []),
          check: isDouble,
        },
      );
      const isPicture = (png: Buffer) => assert.ok(pngSize(png).width >= phone.width);
      await compare(
        `${page}: screenshot`,
        1.3,
        { run: () => atl.screenshot(), check: isPicture },
        { run: async () => Buffer.from(await driver.takeScreenshot(), "base64"), check: isPicture },
      );
    }
    return [{ title: "On the same engine, with `changes: false`, in ms", rows }];
  } finally {
    await Promise.all([atl.stop(), peer.stop(), site.stop()]);
  }
}
