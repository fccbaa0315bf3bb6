import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { cutsInspectorOnSignal, processTree, signalBelow } from "./processes.ts";

const browser = useBrowser({ env: cutsInspectorOnSignal });
const { ok, send, open, value } = browser;

const kill = (name: string) => expect(signalBelow(browser.atl.child.pid!, name)).toBeGreaterThan(0);

/** Starts a script that tells the site when it is under way, then does `rest`. */
async function midCommand(rest: string, params = {}) {
  const site = new EventEmitter();
  const url = browser.site.route("/under-way", (_request, response) => response.end(() => site.emit("told")));
  const reply = send("evaluate", { script: `fetch("${url}").then(() => ${rest})`, ...params });
  await once(site, "told");
  return { reply };
}

const forEver = "new Promise(() => {})";
const button = `<button onclick="this.textContent = 'Clicked'">Go</button>`;

async function expectWorking() {
  await open(button);
  expect((await ok("click", { name: "Go" })).changes).toContain("Clicked");
}

describe("a killed web process", () => {
  test("fails the command under way; the next one finds the page again, with its cookies", async () => {
    await open(button);
    await value("document.cookie = 'kept=yes'");
    const { reply } = await midCommand(forEver);
    kill("WebKitWebProcess");
    expect(await reply).toMatchObject({ code: "page_crashed", error: expect.stringContaining("is lost") });
    expect((await ok("click", { name: "Go" })).changes).toContain("Clicked");
    expect(await value("document.cookie")).toBe("kept=yes");
  });

  test("is reported to the next command, which does not act on a page that the caller never saw", async () => {
    await open(button);
    kill("WebKitWebProcess");
    expect(await send("click", { name: "Go" })).toMatchObject({ code: "page_crashed" });
    expect((await ok("observe")).outline).toContain("button Go");
  });

  test("fails a navigation that is under way", async () => {
    const url = browser.site.route("/slow", () => kill("WebKitWebProcess"));
    for (const target of [url, browser.site.crossSite(url)]) {
      const { code } = await send("goto", { url: target });
      expect(["page_crashed", "navigation_failed"]).toContain(code);
      await expectWorking();
    }
  });
});

describe.each(["gjs", "Xvfb"])("a killed %s", (name) => {
  test("fails the command under way, says what was lost, and the next command works", async () => {
    await open(button);
    const { reply } = await midCommand(forEver);
    kill(name);
    expect(await reply).toMatchObject({ code: "device_lost", error: expect.stringContaining("are lost") });
    await expectWorking();
  });
});

test("a caller who runs out of time while the browser restarts does not fail one who waits beside it", async () => {
  const { reply } = await midCommand(forEver);
  kill("gjs");
  await reply;
  const [, patient] = await Promise.all([send("getURL", { timeout: 0.1 }), send("getURL")]);
  expect(patient).toMatchObject({ success: true });
});

test("a closed inspector socket fails the command under way, and the next command works", async () => {
  await open(button);
  const { reply } = await midCommand(forEver);
  browser.atl.child.kill("SIGUSR2");
  expect(await reply).toMatchObject({
    code: "device_lost",
    error: expect.stringContaining("inspector's socket"),
  });
  await expectWorking();
});

test("a killed network process, which held the cookies, is reported", async () => {
  await open(button);
  const network = processTree(browser.atl.child.pid!).find(({ name }) => name === "WebKitNetworkProcess")!;
  process.kill(network.pid, "SIGKILL");
  await expect.poll(() => existsSync(`/proc/${network.pid}`)).toBe(false);
  expect(await send("reload")).toMatchObject({
    code: "device_lost",
    error: expect.stringContaining("are lost"),
  });
  await expectWorking();
});

describe("an endless script", () => {
  test("fails at the deadline, and its tab is restarted", async () => {
    const { tabId } = await ok("openTab", { url: browser.site.page("<h1>Spinner</h1>"), focus: false });
    const { reply } = await midCommand("{ for (;;); }", { tabId, timeout: 3.5 });
    expect(await reply).toMatchObject({ code: "page_hung" });
    expect((await ok("observe", { tabId })).outline).toContain("Spinner");
    await ok("closeTab", { tabId });
  });

  test("delays no other tab, and does not keep its own from closing", async () => {
    await open(button);
    const { tabId } = await ok("openTab", { url: browser.site.page("<h1>Spinner</h1>"), focus: false });
    const { reply } = await midCommand("{ for (;;); }", { tabId });
    expect((await ok("click", { name: "Go" })).changes).toContain("Clicked");
    await ok("closeTab", { tabId });
    expect(await reply).toMatchObject({
      success: true,
      result: { changes: expect.stringContaining("closed") },
    });
    await expectWorking();
  });
});

describe("a storm", () => {
  test("of dialogs can be left with goto", async () => {
    await send("goto", { url: browser.site.page("<script>for (;;) alert('Again')</script>") });
    for (let answered = 0; answered < 5; answered++) await ok("dialog", { action: "dismiss" });
    await expectWorking();
  });

  test("of popups is cut off", async () => {
    await open(`<button onclick="for (let i = 0; i < 500; i++) window.open(location)">Storm</button>`);
    expect((await ok("click", { name: "Storm" })).changes).toContain("Blocked a popup");
    const { tabs } = await ok("listTabs");
    expect(tabs.length).toBeGreaterThan(1);
    expect(tabs.length).toBeLessThanOrEqual(50);
    for (const { tabId } of tabs.slice(1)) await ok("closeTab", { tabId });
    await expectWorking();
  });
});
