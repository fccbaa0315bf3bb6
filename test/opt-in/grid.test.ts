// ATL_SELENIUM_JAR=/path/to/selenium-server.jar npx vitest run test/opt-in/grid.test.ts
import { once } from "node:events";
import { request, type ServerResponse } from "node:http";
import { loadavg } from "node:os";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createClient, type Atl } from "../../client/index.ts";
import { connectToGrid } from "../../grid/connect.ts";
import { flow, workspace } from "../flows/workspace.ts";
import { startSite, type TestSite } from "../support/site.ts";
import { startGrid } from "./selenium-grid.ts";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 300_000 });

let grid: Awaited<ReturnType<typeof startGrid>>;
let steady: Awaited<ReturnType<typeof grid.addNode>>;
let site: TestSite;

beforeAll(async () => {
  [grid, site] = await Promise.all([startGrid(), startSite()]);
  steady = await grid.addNode("steady");
});
afterAll(() => Promise.all([grid?.stop(), site?.stop()]));

test("the client gets a device whose errors, files and routes are those of a Grid session", async () => {
  const device = await connectToGrid(grid.url, { labels: { node: "steady" } });
  expect((await device.browser.goto({ url: site.page("<h1>Grüße 🙂</h1>") })).outline).toContain("Grüße 🙂");
  expect(await device.browser.send("click", { nme: "A" })).toMatchObject({ code: "bad_request" });
  const save = { savePath: steady.atl.home, name: "page" };
  expect(await device.browser.send("captureForVision", save)).toMatchObject({ code: "forbidden" });

  // The node's plain /command confines nothing, so no spelling of a path may lead there.
  for (const up of ["../../../..", "%2e%2e/%2e%2e/%2e%2e/%2e%2e"]) {
    const path = `${new URL(device.browser.url).pathname}/${up}/command`;
    const body = JSON.stringify({ method: "listSessions" });
    const [response] = await once(request(grid.url, { method: "POST", path }).end(body), "response");
    expect(await text(response)).not.toContain('"success":true');
  }
  await device.close();
});

test("a label that the node lacks gives no device", async () => {
  await expect(connectToGrid(grid.url, { labels: { nod: "steady" } })).rejects.toThrow(
    /no label "nod". It has: node/,
  );
});

test("what Grid adds to each command", async () => {
  const median = (times: number[]) => times.sort((a, b) => a - b)[times.length >> 1]!.toFixed(1);
  async function timed(work: () => Promise<unknown>) {
    const startedAt = performance.now();
    await work();
    return performance.now() - startedAt;
  }
  const url = site.page("<h1>Shop</h1><button onclick='this.dataset.n++'>Buy</button>");
  const device = await connectToGrid(grid.url);
  const clients: Atl[] = [createClient({ url: steady.atl.browser.url }), device];
  for (const { browser } of clients) await browser.goto({ url });
  const rows = ["command | direct, ms | through Grid, ms"];
  for (const [method, params] of Object.entries({
    getURL: {},
    observe: {},
    click: { name: "Buy" },
    screenshot: {},
  })) {
    const times: number[][] = [[], []];
    // The first rounds let Java compile its hot paths.
    for (let round = method === "getURL" ? -1000 : -20; round < 100; round++) {
      for (const [index, { browser }] of clients.entries()) {
        const ms = await timed(async () => expect((await browser.send(method, params)).success).toBe(true));
        if (round >= 0) times[index]!.push(ms);
      }
    }
    rows.push([method, ...times.map(median)].join(" | "));
  }
  await device.close();
  const sessions: number[][] = [[], []];
  for (let round = 0; round < 15; round++) {
    for (const [index, address] of [steady.atl.browser.url, grid.url].entries())
      sessions[index]!.push(await timed(async () => (await connectToGrid(address)).close()));
  }
  rows.push(["get and return a device", ...sessions.map(median)].join(" | "));
  console.log(`${rows.join("\n")}\nLoad average: ${loadavg()[0]!.toFixed(1)}`);
});

test.each(["its whole machine", "only its ATL"])(
  "20 flows are reported once each when a node loses %s",
  async (loss) => {
    const doomed = await grid.addNode("doomed");
    const names = Array.from({ length: 20 }, (_, index) => `flow-${index + 10}`);
    const visits: string[] = [];
    const held: ServerResponse[] = [];
    const answer = (response: ServerResponse) =>
      response.writeHead(200, { "content-type": "text/html" }).end("Done");
    const start = site.route("/start", ({ url }, response) => {
      visits.push(url!.split("?")[1]!);
      answer(response);
    });
    // The kill comes while all four slots are in the middle of a flow, so it hits exactly two.
    let finishes = 0;
    const finish = site.route("/finish", (_request, response) => {
      if (++finishes <= 8 || finishes > 12) return void answer(response);
      if (held.push(response) < 4) return;
      const kills = [
        doomed.atl.stop("SIGKILL"),
        ...(loss === "its whole machine" ? [doomed.killRelay()] : []),
      ];
      void Promise.all(kills).then(() => held.forEach(answer));
    });
    const space = await workspace(
      Object.fromEntries(
        names.map((name) => [
          `${name}.yaml`,
          flow(`goto: ${start}?${name}`, `goto: ${finish}`, "expect: Done"),
        ]),
      ),
    );
    const { code, output } = await space.atl(["run", ".", "--grid", grid.url, "--workers", "4"]);
    console.log(output);
    expect(code).toBe(0);
    expect(output.match(/(?<=\] passed )\S+/g)!.sort()).toEqual(names);
    const cases = await space.cases();
    expect(cases.map(({ name }) => name)).toEqual(names);
    const rerun = cases.filter(({ text }) => text.includes("Reruns")).map(({ name }) => name);
    expect(rerun).toHaveLength(2);
    expect(visits.sort()).toEqual([...names, ...rerun].sort());
  },
);
