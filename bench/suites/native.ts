import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { each, interleave, type Trial } from "../measure.ts";
import type { Row, Table } from "../table.ts";
import { startAppiumPhone, startAtlPhone, type PhoneTool } from "../tools/phones.ts";

/** A row is six elements. */
const rowCounts = { "120 elements": 18, "1,200 elements": 198 };

interface Operation {
  /** Whether the tool has looked at the screen before the clock starts, as an agent would have. */
  looked: boolean;
  run(tool: PhoneTool, round: number): Promise<string>;
  check(tool: PhoneTool, shown: string, round: number): void;
}

const shows = (shown: string, words: string) =>
  assert.ok(shown.includes(words), `It does not show ${words}.`);

const operations: Record<string, Operation> = {
  look: {
    looked: false,
    run: (tool) => tool.look(),
    check: ({ app }, shown) => shows(shown, `$${app.edition + 7}.50`),
  },
  "find, tap and see": {
    looked: true,
    run: (tool, round) => tool.tap(`Order ${round % 10}`),
    check({ app }, shown, round) {
      assert.equal(app.page.title, `Order ${round % 10}`);
      shows(shown, `Parts of ${app.page.title}`);
    },
  },
  "fill and see": {
    looked: true,
    run: (tool, round) => tool.fill("note", `Leave at door ${round}`),
    check({ app }, shown, round) {
      assert.equal(app.note.text, `Leave at door ${round}`);
      shows(shown, app.note.text);
    },
  },
};

interface Cost {
  tokens: number;
  requests: number;
}

function trialOf(tool: PhoneTool, operation: Operation, rows: number, costs: Map<PhoneTool, Cost>): Trial {
  const { phone, app, clock, wda, transcript } = tool;
  return {
    async before() {
      app.length = rows;
      app.edition += 1;
      phone.hideKeyboard();
      await phone.launch(app.bundleId);
      app.launched({ arguments: [], environment: {} });
      app.note.text = "Ring twice";
      if (operation.looked) await tool.look();
      // ATL does not parse a tree twice, and is to gain nothing here by that.
      app.amendment += 1;
      transcript.length = wda.requests.length = 0;
    },
    run(round, untimed) {
      const { around } = clock;
      clock.around = untimed;
      return operation.run(tool, round).finally(() => (clock.around = around));
    },
    check(shown, round) {
      operation.check(tool, shown, round);
      if (round !== 1) return;
      const tokens = transcript.reduce((sum, call) => sum + countTokens(call.sent + call.shown), 0);
      costs.set(tool, { tokens, requests: wda.requests.length });
    },
  };
}

export async function native(_pages: unknown, rounds: number, only = /./): Promise<Table[]> {
  const tools = await Promise.all([startAtlPhone(), startAppiumPhone()]);
  const [ms, tokens, requests]: [Row[], Row[], Row[]] = [[], [], []];
  try {
    for (const [size, rows] of Object.entries(rowCounts)) {
      for (const [name, operation] of Object.entries(operations)) {
        const label = `${size}: ${name}`;
        if (!only.test(label)) continue;
        const costs = new Map<PhoneTool, Cost>();
        const trials = each(tools, (tool) => trialOf(tool, operation, rows, costs));
        const figures = await interleave(trials, 3 * rounds);
        const counts = (kind: keyof Cost) =>
          Object.fromEntries(
            tools.flatMap((tool) => (costs.has(tool) ? [[tool.name, costs.get(tool)![kind]]] : [])),
          );
        ms.push({ label, figures, target: 2, charted: `Native, ${label}` });
        tokens.push({ label, figures: counts("tokens"), target: 25 });
        requests.push({ label, figures: counts("requests") });
      }
    }
  } finally {
    await Promise.all(tools.map((tool) => tool.stop()));
  }
  return [
    { title: "Native apps, in ms, without the stand-in runner's own time", rows: ms },
    { title: "Native apps, in tokens", rows: tokens },
    { title: "Native apps, in requests to the device", rows: requests },
  ];
}
