import assert from "node:assert/strict";
import { setTimeout as rest } from "node:timers/promises";
import type { RealPages } from "../../test/support/real-pages.ts";
import { interleave, spreadOf, type Trial } from "../measure.ts";
import { familyOf, pssOf } from "../processes.ts";
import { pageWork } from "../pages.ts";
import { engineAlone, type Table } from "../table.ts";
import * as steps from "../ten-steps.ts";
import { startAgentBrowser } from "../tools/agent-browser.ts";
import { startAtlBrowser } from "../tools/atl.ts";
import { loading, startBareWebKit } from "../tools/bare-webkit.ts";
import type { Browser } from "../tools/browser.ts";
import { startPlaywright } from "../tools/playwright.ts";
import { flowTrial } from "./flow.ts";

/** Lets a browser finish starting its helpers before it counts as idle. */
const settleMs = 1000;

/** One tool runs at a time, as processes that share a library would share its memory too. */
export async function footprint(pages: RealPages, rounds: number): Promise<Table[]> {
  const megabytes = { idle: {}, "after the flow": {}, "its own process, after the flow": {} } as Record<
    string,
    Record<string, number[]>
  >;

  function lifeOf<Tool extends Browser>(
    start: () => Promise<Tool>,
    script: (tool: Tool) => steps.Script,
  ): Trial {
    return {
      async run() {
        const tool = await start();
        return { tool, seen: await tool.open(pages.urls.form) };
      },
      async check({ tool, seen }, round) {
        const weigh = (when: string, pids: number[]) =>
          (megabytes[when]![tool.name] ??= []).push(pssOf(pids));
        try {
          assert.match(seen, pageWork.form.shows);
          await rest(settleMs);
          weigh("idle", familyOf(tool.pid()));
          const flow = flowTrial(pages, tool, script(tool));
          await flow.before!(round);
          await flow.check(await flow.run(round, (work) => work().then(() => {})), round);
          await rest(settleMs);
          weigh("after the flow", familyOf(tool.pid()));
          if (tool.name === "ATL") weigh("its own process, after the flow", [tool.pid()]);
        } finally {
          await tool.stop();
          await rest(settleMs / 2);
        }
      },
    };
  }

  const figures = await interleave(
    {
      ATL: lifeOf(startAtlBrowser, ({ http }) => steps.atlOverHttp(http)),
      "agent-browser": lifeOf(startAgentBrowser, ({ cli }) => steps.agentBrowserOverCli(cli)),
      "Playwright MCP": lifeOf(startPlaywright, ({ mcp }) => steps.playwrightOverMcp(mcp)),
      [engineAlone]: {
        async run(...turn) {
          const engine = await startBareWebKit();
          const load = loading(engine, pages.urls.form);
          return { engine, load, href: await load.run(...turn) };
        },
        async check({ engine, load, href }, round) {
          await engine.stop();
          load.check(href, round);
          await rest(settleMs / 2);
        },
      },
    },
    rounds,
  );
  const memoryRows = Object.entries(megabytes).map(([when, tools]) => ({
    label: `MB (PSS), ${when}`,
    figures: Object.fromEntries(Object.entries(tools).map(([tool, sizes]) => [tool, spreadOf(sizes)])),
    target: 1,
    charted: Object.keys(tools).length > 1 ? `Memory, ${when}` : undefined,
  }));
  const start = { label: "ms from nothing to the form's outline", figures, target: 2, charted: "Cold start" };
  return [{ title: "Cold start and memory", rows: [start, ...memoryRows] }];
}
