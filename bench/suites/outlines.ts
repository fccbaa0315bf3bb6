import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { RealPages } from "../../test/support/real-pages.ts";
import { interleave } from "../measure.ts";
import { pageWork } from "../pages.ts";
import type { Row, Table } from "../table.ts";
import { startAgentBrowser } from "../tools/agent-browser.ts";
import { startAtlBrowser } from "../tools/atl.ts";
import { startPlaywright } from "../tools/playwright.ts";
import { disturb } from "./operations.ts";

export async function outlines(pages: RealPages, rounds: number): Promise<Table[]> {
  const [atl, agent, playwright] = [
    await startAtlBrowser(),
    await startAgentBrowser(),
    await startPlaywright(),
  ];
  const controls = { scope: "page", interactiveOnly: true, maxChars: 100_000_000 };
  const tokens: Row[] = [];
  const looks: Row[] = [];
  try {
    for (const [label, url] of Object.entries(pages.urls)) {
      const screen = await atl.open(url);
      const figures = {
        "ATL, all controls": countTokens((await atl.http.call("observe", controls)).outline),
        "ATL, the screen": countTokens(screen),
        [agent.name]: countTokens(await agent.open(url).then(() => agent.look())),
        [playwright.name]: countTokens(await playwright.open(url)),
      };
      tokens.push({ label, figures, target: 1.67 });
    }
    for (const [label, url] of Object.entries({
      "Python docs": pages.urls.docs,
      "ten times as long": pages.tenfoldDocs,
    })) {
      await atl.open(url);
      const ATL = {
        before: (round: number) => disturb(atl, round),
        run: () => atl.look(),
        check: (seen: string) => assert.match(seen, pageWork.docs.shows),
      };
      looks.push({ label, figures: await interleave({ ATL }, rounds) });
    }
  } finally {
    await Promise.all([atl.stop(), agent.stop(), playwright.stop()]);
  }
  return [
    { title: "Tokens to see a page", rows: tokens },
    { title: "A look at the screen as the page grows, in ms", rows: looks },
  ];
}
