import assert from "node:assert/strict";
import { rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { RealPages } from "../../test/support/real-pages.ts";
import { interleave, type Trial } from "../measure.ts";
import { blankPage } from "../pages.ts";
import type { Table } from "../table.ts";
import * as steps from "../ten-steps.ts";
import { startAgentBrowser } from "../tools/agent-browser.ts";
import { overCli, overMcp, startAtlBrowser } from "../tools/atl.ts";
import type { Browser, Transcript } from "../tools/browser.ts";
import { startPlaywright } from "../tools/playwright.ts";

const file = join(tmpdir(), "atl-photo.txt");

const keepFormState = `addEventListener("pagehide", () => localStorage.form = JSON.stringify([
  exampleInputEmail1.value, exampleInputPassword1.value, exampleInputFile.files[0]?.name,
  exampleCheck1.checked, exampleSelectRounded0.value])) ?? 0`;

/** The flow as a trial. `cost` is that of its last run. */
export function flowTrial(
  pages: RealPages,
  browser: Browser,
  script: steps.Script,
  transcript: Transcript = [],
) {
  const cost = { calls: 0, tokens: 0 };
  const { form, todo } = pages.urls;
  const trial: Trial<string> = {
    async before() {
      await writeFile(file, "A photo");
      await browser.open(blankPage(pages));
      await browser.evaluate("localStorage.clear() ?? 0");
      transcript.length = 0;
    },
    run: (_round, untimed) =>
      script({
        form,
        todo,
        file,
        formOpened: () =>
          untimed(async () => {
            const { length } = transcript;
            await browser.evaluate(keepFormState);
            transcript.length = length;
          }),
      }),
    async check(shown) {
      cost.calls = transcript.length;
      cost.tokens = transcript.reduce(
        (sum, call) => sum + countTokens(call.sent) + countTokens(call.shown),
        0,
      );
      await rm(file);
      assert.ok(shown.includes(steps.item), "The last reply does not show the item.");
      const state =
        '[JSON.parse(localStorage.form), location.hash, document.querySelector("#todo-list .completed").textContent]';
      assert.deepEqual(await browser.evaluate(state), [
        [steps.email, steps.password, basename(file), true, steps.option],
        "#/completed",
        steps.item,
      ]);
    },
  };
  return { ...trial, cost };
}

export async function flow(pages: RealPages, rounds: number): Promise<Table[]> {
  const [atl, agent] = [await startAtlBrowser(), await startAgentBrowser()];
  const [playwright, playwrightHttp] = [await startPlaywright(), await startPlaywright("http")];
  const [atlMcp, atlCli, agentMcp] = [await overMcp(atl.atl), overCli(atl.atl), await agent.overMcp()];
  const trial = <Way extends { transcript: Transcript }>(
    browser: Browser,
    way: Way,
    script: (way: Way) => steps.Script,
  ) => flowTrial(pages, browser, script(way), way.transcript);
  const interfaces = {
    MCP: {
      ATL: trial(atl, atlMcp, steps.atlOverMcp),
      "agent-browser": trial(agent, agentMcp, steps.agentBrowserOverMcp),
      "Playwright MCP": trial(playwright, playwright.mcp, steps.playwrightOverMcp),
    },
    HTTP: {
      ATL: trial(atl, atl.http, steps.atlOverHttp),
      "Playwright MCP": trial(playwrightHttp, playwrightHttp.mcp, steps.playwrightOverMcp),
    },
    CLI: {
      ATL: trial(atl, atlCli, steps.atlOverCli),
      "agent-browser": trial(agent, agent.cli, steps.agentBrowserOverCli),
    },
  };
  const rows = [];
  try {
    for (const [name, trials] of Object.entries(interfaces)) {
      const figures = await interleave(trials, rounds);
      const counts = (kind: "calls" | "tokens") =>
        Object.fromEntries(
          Object.entries(trials).map(([tool, { cost }]) => [
            tool,
            "failed" in figures[tool]! ? figures[tool] : cost[kind],
          ]),
        );
      rows.push(
        { label: `${name}: ms`, figures, target: 2, charted: `Ten-step flow by ${name}: time` },
        {
          label: `${name}: tokens`,
          figures: counts("tokens"),
          target: 3,
          charted: `Ten-step flow by ${name}: tokens`,
        },
        { label: `${name}: calls`, figures: counts("calls") },
      );
    }
  } finally {
    await Promise.all([atlMcp.close(), agentMcp.close()]);
    await Promise.all([atl, agent, playwright, playwrightHttp].map((tool) => tool.stop()));
  }
  return [{ title: "The ten-step flow", rows }];
}
