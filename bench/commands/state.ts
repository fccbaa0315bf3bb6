import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { evaluate, open, showsAll, times, type Stage, type TrialFor, type Workload } from "./stage.ts";

const cookieName = /crumb(\d+)/g;
const itemName = /item(\d+)/g;

/** What a session holds, or is to hold: as many cookies as stored items. */
interface Holdings {
  cookies: object[];
  path: string;
  fill: () => Promise<unknown>;
  empty: () => Promise<unknown>;
  hasCookies: (count: number) => Promise<void>;
  hasItems: (count: number) => Promise<void>;
}

function holding(
  label: string,
  trialFor: (held: Holdings, count: number, stage: Stage) => Promise<TrialFor>,
): Workload {
  return {
    label,
    usual: [15, "cookies and items"],
    async prepare(stage, count) {
      const { browser } = stage.atl;
      const cookies = times(count, (at) => ({
        name: `crumb${at}`,
        value: `value-${at}`,
        domain: "127.0.0.1",
        path: "/",
      }));
      const held: Holdings = {
        cookies,
        path: join(stage.folder, "state.json"),
        async fill() {
          await browser.ok("setCookies", { cookies });
          await evaluate(
            stage,
            `for (let at = 0; at < ${count}; at++) localStorage["item" + at] = "x".repeat(900)`,
          );
        },
        empty: () => browser.ok("clearState"),
        hasCookies: async (wanted) => showsAll(await evaluate(stage, "document.cookie"), cookieName, wanted),
        hasItems: async (wanted) => assert.equal(await evaluate(stage, "localStorage.length"), wanted),
      };
      await open(stage, "<h1>State</h1>");
      await held.empty();
      await held.fill();
      return trialFor(held, count, stage);
    },
  };
}

export const state: Workload[] = [
  holding("setCookies", async ({ cookies, empty, hasCookies }, count) => (way) => ({
    before: empty,
    run: () => way.call("setCookies", { cookies }),
    check: () => hasCookies(count),
  })),
  holding("getCookies", async (_held, count) => (way) => ({
    run: () => way.call("getCookies"),
    check: (reply) => showsAll(reply.text(), cookieName, count),
  })),
  holding("deleteCookies", async ({ fill, hasCookies }) => (way) => ({
    before: fill,
    run: () => way.call("deleteCookies"),
    check: () => hasCookies(0),
  })),
  holding("importCookies", async ({ cookies, path, empty, hasCookies }, count) => {
    await writeFile(path, JSON.stringify(cookies));
    return (way) => ({
      before: empty,
      run: () => way.call("importCookies", { path }),
      check: () => hasCookies(count),
    });
  }),
  holding("storage", async (_held, count) => (way) => ({
    run: () => way.call("storage"),
    check: (reply) => showsAll(reply.text(), itemName, count),
  })),
  holding("saveState", async ({ path }, count) => (way) => ({
    before: () => rm(path, { force: true }),
    run: () => way.call("saveState", { path }),
    async check() {
      const saved = await readFile(path, "utf8");
      for (const name of [cookieName, itemName]) showsAll(saved, name, count);
    },
  })),
  holding("loadState", async ({ path, empty, hasCookies, hasItems }, count, { atl }) => {
    await atl.browser.ok("saveState", { path });
    return (way) => ({
      before: empty,
      run: () => way.call("loadState", { path }),
      check: () => Promise.all([hasCookies(count), hasItems(count)]),
    });
  }),
  holding("clearState", async ({ fill, hasCookies, hasItems }) => (way) => ({
    before: fill,
    run: () => way.call("clearState"),
    check: () => Promise.all([hasCookies(0), hasItems(0)]),
  })),
];
