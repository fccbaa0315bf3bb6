import { stat } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { runnerBundleId } from "../../ios/runner/identity.ts";
import type { TestAtl } from "../support/atl.ts";
import { startSite, type TestSite } from "../support/site.ts";
import { keep, reportFolder } from "./report.ts";
import { createSimulator, serveOn, type TestSimulator } from "./start.ts";

let simulator: TestSimulator;
let atl: TestAtl;
let site: TestSite;
/** A simulator that has just booted is slow for minutes. */
const patient = { timeout: process.platform === "darwin" ? 120 : 20 };
const native = (method: string, params = {}) => atl.native.ok(method, { ...patient, ...params });
const browser = (method: string, params = {}) => atl.browser.ok(method, { ...patient, ...params });
const valueOf = async (script: string, params = {}) =>
  (await browser("evaluate", { script, ...params })).value;
const open = (html: string) => browser("goto", { url: site.page(html) });
const openSettings = () => native("openApp", { bundleId: "com.apple.Preferences", relaunch: true });

beforeAll(async () => {
  [simulator, site] = await Promise.all([createSimulator(), startSite()]);
  atl = await serveOn(simulator);
});

afterEach(async ({ task }) => {
  const name = `${task.suite?.name} ${task.name}`.toLowerCase().replace(/\W+/g, "-");
  const [picture, outline] = [await atl.native.send("screenshot"), await atl.native.send("observe")];
  if (picture.success) await keep(`screens/${name}.png`, Buffer.from(picture.result.data, "base64"));
  await keep(`screens/${name}.txt`, outline.result?.outline ?? outline.error);
});

afterAll(async () => {
  const errors = await atl?.native.send("logs", { level: "error", seconds: 1800, limit: 2000, ...patient });
  if (errors) await keep("logs/simulator.json", JSON.stringify(errors, null, 1));
  await Promise.all([atl?.stop(), site?.stop()]);
  await simulator?.remove();
});

describe("Settings", () => {
  test("opens General and About, and swipes back", async () => {
    await openSettings();
    expect((await native("click", { name: "General" })).changes).toContain("About");
    await native("click", { name: "About" });
    await native("expect", { text: "iOS Version" });
    await native("swipe", { direction: "right" });
    await native("expect", { text: "iOS Version", state: "hidden" });
  });

  test("scrolls to a row, and taps it by its ref", async () => {
    await openSettings();
    await native("scroll", { name: "Developer" });
    const { elements } = await native("snapshot", { interactiveOnly: true });
    const row = elements.find(({ label }: any) => label === "Developer");
    expect((await native("tapRef", { ref: row.ref })).changes).toContain("Developer");
  });

  test("opens by name, goes to the background and closes", async () => {
    const app = { bundleId: (await native("openApp", { bundleId: "Settings" })).bundleId };
    await native("pressButton", { button: "home" });
    expect(await native("observe")).toMatchObject({ bundleId: "com.apple.springboard" });
    expect(await native("closeApp", app)).toEqual({ closed: true });
  });
});

describe("Contacts", () => {
  test("adds a contact with the keyboard", async () => {
    await native("openApp", { bundleId: "com.apple.MobileAddressBook" });
    await native("click", { name: "Add", role: "button" });
    await native("fill", { name: "First name", value: "Café" });
    await native("fill", { name: "Last name", value: "Test" });
    await native("click", { name: "Done", role: "button" });
    await native("expect", { text: "Café Test" });
  });
});

describe("Safari", () => {
  const counter = '<button onclick="taps.push(event.isTrusted)">Count</button><script>taps = []</script>';

  test("fills in a form and sends it", async () => {
    const action = site.page("<h1>Thank you</h1>");
    await open(`<form action="${action}"><label>Town <input name="town"></label>
      <label><input type="checkbox" name="gift"> Gift</label><button>Send</button></form>`);
    await browser("fill", { name: "Town", value: "Köln" });
    await browser("check", { name: "Gift" });
    expect((await browser("click", { name: "Send" })).changes).toContain("Thank you");
    expect((await browser("getURL")).url).toContain("town=K%C3%B6ln&gift=on");
  });

  test("touches once, after scrolling", async () => {
    await open(`<div style="height: 3000px" onclick="taps.push('stray')"></div>${counter}`);
    expect(await browser("click", { name: "Count" })).toMatchObject({ input: "real" });
    expect(await valueOf("taps")).toEqual([true]);
  });

  test("touches in landscape", async ({ onTestFinished }) => {
    await open(counter);
    onTestFinished(() => native("orientation", { orientation: "portrait" }));
    await native("orientation", { orientation: "landscape" });
    await browser("click", { name: "Count" });
    expect(await valueOf("taps")).toEqual([true]);
  });

  test("comes back from behind an app", async () => {
    await open(counter);
    await openSettings();
    await browser("click", { name: "Count" });
    expect(await valueOf("taps")).toEqual([true]);
  });

  test("answers a prompt", async () => {
    await open(`<button onclick="answer = prompt('Which size?')">Ask</button>`);
    expect((await browser("click", { name: "Ask" })).changes).toContain("Which size?");
    await browser("dialog", { action: "accept", text: "large" });
    expect(await valueOf("answer")).toBe("large");
  });

  test("opens, switches and closes tabs", async () => {
    await open("<title>First</title>");
    const first = (await browser("listTabs")).tabs.find(({ active }: any) => active);
    const { tabId } = await browser("openTab", { url: site.page("<title>Second</title>") });
    await browser("focusTab", { tabId: first.tabId });
    expect(await browser("getTitle")).toMatchObject({ title: "First" });
    await browser("closeTab", { tabId });
    expect((await browser("listTabs")).tabs.map((tab: any) => tab.tabId)).not.toContain(tabId);
  });

  test("follows a link from the native port", async () => {
    const { tabId } = await native("openURL", { url: site.page("<title>Linked</title>") });
    await expect.poll(() => browser("getTitle", { tabId })).toMatchObject({ title: "Linked" });
  });

  test("keeps cookies apart in a second session", async () => {
    const url = site.page("<p>Cookies");
    await browser("goto", { url });
    await valueOf("document.cookie = 'seen=1'");
    await browser("createSession", { name: "second", ephemeral: true, timeout: 600 });
    await browser("goto", { url, session: "second" });
    expect(await valueOf("document.cookie", { session: "second" })).toBe("");
    await browser("closeSession", { name: "second" });
    expect(await valueOf("document.cookie")).toBe("seen=1");
  });
});

describe("Device", () => {
  test("changes its appearance, status bar and clipboard", async () => {
    await native("appearance", { mode: "dark", textSize: "extra-large" });
    expect(await native("appearance")).toMatchObject({ mode: "dark", textSize: "extra-large" });
    expect((await native("statusBar", { time: "9:41", batteryLevel: 42 })).overrides.join()).toContain("42");
    await native("clipboard", { text: "Größe 👕" });
    expect(await native("clipboard")).toEqual({ text: "Größe 👕" });
  });

  test("takes a location, a permission, a notification and a photo", async () => {
    const app = { bundleId: "com.apple.MobileAddressBook" };
    await native("location", { latitude: -33.8568, longitude: 151.2153 });
    await native("permission", { ...app, action: "grant", service: "photos" });
    await native("push", { ...app, body: "Hello" });
    await keep("screens/photo.png", Buffer.from((await native("screenshot")).data, "base64"));
    expect(await native("addMedia", { paths: [join(reportFolder, "screens/photo.png")] })).toEqual({
      added: 1,
    });
  });

  test("records a video", async () => {
    const path = join(reportFolder, "screens/settings.mp4");
    await native("recordVideo", { action: "start" });
    await openSettings();
    await native("recordVideo", { action: "stop", path });
    expect((await stat(path)).size).toBeGreaterThan(0);
  });

  test("gets a new runner when the old one is ended", async () => {
    await openSettings();
    await execa("xcrun", ["simctl", "terminate", simulator.udid, runnerBundleId]);
    expect(await native("observe")).toMatchObject({ bundleId: "com.apple.Preferences" });
  });
});
