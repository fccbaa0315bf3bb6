import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectToGrid } from "../../grid/connect.ts";
import { startAtl, type TestAtl } from "../support/atl.ts";
import { startSite, type TestSite } from "../support/site.ts";
import { flow, workspace } from "./workspace.ts";

// A relay passes requests on unchanged, so these tests call the node itself. test/opt-in has the real Grid.
let node: TestAtl;
let site: TestSite;

beforeAll(async () => {
  [node, site] = await Promise.all([startAtl({ args: ["--backend", "webkit", "--grid"] }), startSite()]);
});
afterAll(() => Promise.all([node?.stop(), site?.stop()]));

test("the routes exist only with --grid", async () => {
  const plain = await startAtl({ args: ["--backend", "webkit"] });
  const replies = await Promise.all([
    fetch(`${plain.browser.url}/grid/status`),
    fetch(`${plain.browser.url}/session`, { method: "POST", body: '{"capabilities":{}}' }),
  ]).finally(() => plain.stop());
  expect(replies.map(({ status }) => status)).toEqual([404, 404]);
});

test("a session starts clean whatever the last one left, and is gone once closed", async () => {
  const url = site.page("<h1>Real</h1>");
  const first = await connectToGrid(node.browser.url);
  await first.browser.goto({ url });
  await first.browser.evaluate({ script: "document.cookie = 'a=1'; localStorage.a = 1" });
  await first.browser.mock({ pattern: url, body: "Mocked" });
  await first.browser.openTab();
  await first.close();
  expect(await first.browser.send("getURL")).toMatchObject({ success: false, code: "no_server" });

  const second = await connectToGrid(node.browser.url);
  expect((await second.browser.goto({ url })).outline).toContain("Real");
  const { value } = await second.browser.evaluate({ script: "[document.cookie, localStorage.length]" });
  expect(value).toEqual(["", 0]);
  expect((await second.browser.listTabs()).tabs).toHaveLength(1);
  await second.close();
  expect((await node.browser.ok("listSessions")).sessions).toHaveLength(1);
});

test("a session reaches neither the node's files nor its owner's session, even from a batch", async () => {
  await mkdir(join(node.home, "files"));
  await writeFile(join(node.home, "files", "shared.txt"), "For anyone");
  await writeFile(join(node.home, "private.txt"), "For the owner");
  await node.browser.ok("goto", { url: site.page("The owner's page") });
  const { tabId } = await node.browser.ok("context");
  const device = await connectToGrid(node.browser.url);
  await device.browser.goto({ url: site.page("<label>File <input type=file></label>") });
  expect((await device.browser.upload({ name: "File", paths: ["shared.txt"] })).files).toEqual([
    "shared.txt",
  ]);

  for (const [method, params, code] of [
    ["upload", { name: "File", paths: [join(node.home, "private.txt")] }, "forbidden"],
    ["upload", { name: "File", paths: ["../private.txt"] }, "forbidden"],
    ["captureForVision", { savePath: node.home, name: "page" }, "forbidden"],
    ["loadState", { name: "default" }, "forbidden"],
    ["loadState", {}, "forbidden"],
    ["saveState", {}, "forbidden"],
    ["createSession", { name: "work" }, "forbidden"],
    ["tasks", {}, "forbidden"],
    ["switchSession", { name: "default" }, "forbidden"],
    ["emergencyStop", {}, "forbidden"],
    ["observe", { tabId }, "not_found"],
  ] as const) {
    expect(await device.browser.send(method, params), method).toMatchObject({ code });
    const batch = await device.browser.send("batch", { commands: [{ method, params }] });
    expect(batch, method).toMatchObject({ results: [{ code }] });
  }
  expect((await device.browser.observe({ session: "default" })).outline).not.toContain("owner");
  await device.close();
});

test("what a session saves or downloads is out of another's reach, and its folder goes with it", async () => {
  const [first, second] = [await connectToGrid(node.browser.url), await connectToGrid(node.browser.url)];
  const form = site.page("<input type=file>", { headers: { "set-cookie": "login=first" } });
  await first.browser.goto({ url: form });
  const { path } = await first.browser.saveState({ path: "login.json" });
  expect(await first.browser.loadState({ path: "login.json" })).toMatchObject({ cookies: 1 });
  const download = site.route("/statement.zip", (_request, response) => {
    response.writeHead(200, { "content-type": "application/zip" }).end("Statement");
  });
  const downloaded = (await first.browser.goto({ url: download })).download!;

  await second.browser.goto({ url: form });
  for (const [wanted, code] of [
    ["login.json", "not_found"],
    [path, "forbidden"],
    [downloaded, "forbidden"],
  ] as const)
    expect(await second.browser.send("upload", { paths: [wanted] })).toMatchObject({ code });
  await Promise.all([first.close(), second.close()]);
  expect(existsSync(dirname(path))).toBe(false);
});

test("`atl run --grid` runs flows there, and the node is unready while it is stopped", async () => {
  const space = await workspace({ "a.yaml": flow(`goto: ${site.page("Far away")}`, "expect: Far away") });
  expect(await space.atl(["run", ".", "--grid", node.browser.url.replace("//", "//ci:100%@")])).toMatchObject(
    { code: 0 },
  );
  const status = async () => (await fetch(`${node.browser.url}/grid/status`)).status;
  expect(await status()).toBe(200);
  await node.browser.ok("emergencyStop");
  expect(await status()).toBe(503);
  await node.browser.ok("resume");
});

test("`atl grid-config` keeps a label's text whole", async () => {
  const space = await workspace({}, node.env);
  const { output } = await space.atl(["grid-config", "--slots", "3", "--label", 'model=a "b"\n[c]']);
  expect(output).toContain(`[relay]\nurl = "${node.browser.url}"\nstatus-endpoint = "/grid/status"`);
  const [slots, stereotype] = JSON.parse(/^configs = (.*)$/m.exec(output)![1]!);
  expect([slots, JSON.parse(stereotype)]).toEqual([
    "3",
    { browserName: "atl", "atl:model": 'a "b"\n[c]', "atl:label-names": ["model"] },
  ]);
});
