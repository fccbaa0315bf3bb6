import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { chromium, type Browser, type Page } from "playwright-core";
import which from "which";
import { afterAll, beforeAll, expect, test } from "vitest";
import { atlBin } from "../support/atl.ts";
import { useBrowser } from "../support/browser.ts";
import { rawRequest } from "../support/raw-http.ts";

const web = useBrowser();
let viewer: ChildProcess;
let link: URL;
let browser: Browser;
let page: Page;

beforeAll(async () => {
  await web.open(`<title>Shop</title><h1>&lt;img src=x onerror="document.title='owned'"&gt;</h1>
    <p><label>Name <input id="who"></label><p><button onclick="this.textContent = 'Bought'">Buy</button>`);
  viewer = spawn(process.execPath, [atlBin, "view"], { env: { ...process.env, ...web.atl.env } });
  link = new URL(/http\S+/.exec(String(await once(viewer.stdout!, "data")))![0]);
  browser = await chromium.launch({ executablePath: await which("chromium") });
  page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(link.href);
});

afterAll(async () => {
  viewer?.kill();
  await browser?.close();
});

async function tapRefOf(name: string) {
  const { ref } = await web.ok("inspect", { name });
  await page.locator(`#ref-${ref}`).waitFor();
  const box = (await page.evaluate(
    `document.getElementById("ref-${ref}").getBoundingClientRect().toJSON()`,
  )) as any;
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
}

test("shows the outline as text, and passes a person's taps and keys to the page", async () => {
  await page.locator("#outline").getByText("<img src=x").waitFor();
  expect(await page.title()).toBe("ATL viewer");
  await tapRefOf("Name");
  await page.keyboard.type("Zoë +1");
  await tapRefOf("Buy");
  await page.locator("#outline").getByText("Bought").waitFor();
  expect(await web.value("who.value")).toBe("Zoë +1");
  await expect.poll(() => page.locator("#log").innerText()).toMatch(/tap x=\d+ y=\d+ by viewer\s+\d+ ms/);
});

test("its looks do not swallow the changes that an agent is owed", async () => {
  await web.ok("observe");
  let late = "";
  const held = new Promise<ServerResponse>((resolve) => {
    late = web.site.route("/late", (_request, response) => resolve(response));
  });
  await web.ok("evaluate", {
    script: `new EventSource("${late}").onerror = (event) => { event.target.close(); document.body.append("Late news") }; 0`,
  });
  (await held).end();
  await page.locator("#outline").getByText("Late news").waitFor();
  expect((await web.ok("click", { name: "Name" })).changes).toContain("Late news");
});

test("a person answers a question, approves a script and presses stop", async () => {
  const asked = web.ok("askHuman", { title: "Which size?" });
  await page.getByLabel("Your answer").fill("Large");
  await page.getByRole("button", { name: "Answer" }).click();
  expect(await asked).toEqual({ answer: "Large" });

  const script = web.ok("evaluate", { script: "6 * 7", approval: true });
  await page.getByRole("button", { name: "Approve" }).click();
  expect((await script).value).toBe(42);

  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("button", { name: "Resume" }).waitFor();
  expect((await web.send("getTitle")).code).toBe("stopped");
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByRole("button", { name: "Stop" }).waitFor();
  expect((await web.ok("getTitle")).title).toBe("Shop");
});

test("the native side says why it has no screen", async () => {
  await page.getByLabel("Native").check();
  await expect.poll(() => page.locator("#blank").innerText()).toContain("--wda-url");
});

test("it is closed to anyone without the key", async () => {
  for (const [route, body] of [
    ["browser", '{"method":"getTitle"}'],
    ["answer", "{}"],
    ["events"],
    ["status"],
  ]) {
    expect((await rawRequest(`${link.origin}/api/${route}`, { body })).status).toBe(401);
  }
  const stranger = await browser.newPage();
  await stranger.goto(link.origin);
  expect(await stranger.getByRole("alert").innerText()).toContain("atl view");
});

test("a site in the user's browser can neither drive nor read ATL, nor the viewer", async () => {
  const visitor = await browser.newPage();
  await visitor.goto(web.site.page("<form method=post enctype=text/plain><input></form>"));
  const command = `${web.atl.browser.url}/command`;
  const stop = JSON.stringify('{"method":"emergencyStop"}');
  for (const [url, script] of [
    [command, `fetch(url, { method: "POST", mode: "no-cors", body: ${stop} })`],
    [`${link.origin}/api/browser`, `fetch(url, { method: "POST", mode: "no-cors", body: ${stop} })`],
    [`${web.atl.browser.url}/events`, `fetch(url, { mode: "no-cors" })`],
    [command, `Object.assign(document.forms[0], { action: url }).submit()`],
  ]) {
    const [response] = await Promise.all([
      visitor.waitForResponse(url!),
      visitor.evaluate(`{ const url = "${url}"; void ${script} }`),
    ]);
    expect(response.status(), script).toBe(403);
  }
  expect((await web.ok("getTitle")).title).toBe("Shop");
});
