import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { remote } from "webdriverio";
import { Deadline } from "../../core/deadline.ts";
import { atlHome } from "../../core/server-record.ts";
import { RunnerBuild } from "../../ios/runner/build.ts";
import { launchRunner } from "../../ios/runner/launch.ts";
import { startAppium } from "../support/appium.ts";
import { portAt } from "../support/atl.ts";
import { startSite, type TestSite } from "../support/site.ts";
import { keep, reportFolder } from "./report.ts";
import { createSimulator, serveOn, type TestSimulator } from "./start.ts";

const rounds = 5;
const settings = { bundleId: "com.apple.Preferences" };
const script = "`${6 * 7} items`";
const pageText = "A page to time";

/** Each gives text that shows its outcome, which is checked. */
const tasks = {
  read: { title: "Read the first screen of Settings", shows: "General" },
  tap: { title: "Tap General, and read the next screen", shows: "About" },
  screenshot: { title: "Take a screenshot", shows: "iVBORw0KGgo" },
  load: { title: "Load a page in Safari, and read it", shows: pageText },
  evaluate: { title: "Evaluate a script", shows: "42 items" },
};

type Task = keyof typeof tasks;
const measured = { ATL: {}, Appium: {} } as Record<string, Partial<Record<Task, number[]>>>;
let simulator: TestSimulator;
let site: TestSite;

/** The first round warms up, and does not count. */
async function time(tool: string, task: Task, run: () => Promise<unknown>, prepare?: () => Promise<unknown>) {
  const times: number[] = [];
  for (let round = 0; round <= rounds; round += 1) {
    await prepare?.();
    const startedAt = performance.now();
    const outcome = await run();
    times.push(Math.round(performance.now() - startedAt));
    expect(JSON.stringify(outcome)).toContain(tasks[task].shows);
  }
  measured[tool]![task] = times.slice(1).sort((a, b) => a - b);
}

function table() {
  const cell = (times?: number[]) =>
    times ? `${times[rounds >> 1]} (${times[0]}-${times.at(-1)})` : "failed";
  const rows = Object.entries(tasks).map(
    ([task, { title }]) =>
      `| ${title} | ${cell(measured.ATL![task as Task])} | ${cell(measured.Appium![task as Task])} |`,
  );
  return [
    `Milliseconds on iOS ${simulator.platformVersion}, from ${process.platform}: the median and range of ${rounds} rounds.`,
    "Appium has its default settings. Its Safari rows use its debugger library directly, with no server between.",
    "",
    "| Task | ATL | Appium |",
    "|---|---|---|",
    ...rows,
    "",
  ].join("\n");
}

beforeAll(async () => {
  [simulator, site] = await Promise.all([createSimulator(), startSite()]);
  await execa("xcrun", ["simctl", "bootstatus", simulator.udid, "-b"]);
});

afterAll(async () => {
  if (simulator) await keep("timings.md", table());
  await Promise.all([simulator?.remove(), site?.stop()]);
});

test("ATL is timed", { timeout: 40 * 60_000 }, async () => {
  const atl = await serveOn(simulator);
  onTestFinished(() => atl.stop());
  // Past the bundle's command log, whose writing would be timed too.
  const [native, browser] = [portAt(atl.native.url), portAt(atl.browser.url)];
  const relaunch = () => native.ok("openApp", { ...settings, relaunch: true, timeout: 120 });
  await time("ATL", "tap", () => native.ok("click", { name: "General" }), relaunch);
  await relaunch();
  await time("ATL", "read", () => native.ok("observe"));
  await time("ATL", "screenshot", () => native.ok("screenshot"));
  await time("ATL", "load", () => browser.ok("goto", { url: site.page(pageText), timeout: 120 }));
  await time("ATL", "evaluate", () => browser.ok("evaluate", { script, changes: false }));
});

test("Appium is timed in Settings, through the same build of the runner", async () => {
  const { udid, platformVersion, xcode } = simulator;
  const xctestrun = await new RunnerBuild(atlHome(), xcode).ensure(
    console.error,
    new AbortController().signal,
  );
  const logFile = `${reportFolder}/logs/appium-runner.log`;
  const runner = await launchRunner({ udid, xctestrun, logFile }, new Deadline(300_000));
  onTestFinished(() => runner.stop());
  const appium = await startAppium();
  onTestFinished(() => appium.stop().then(() => keep("logs/appium.log", appium.output())));
  const device = { "appium:udid": udid, "appium:platformVersion": platformVersion, "appium:noReset": true };
  const capabilities = {
    ...(await appium.capabilitiesFor(runner.url)),
    ...device,
    "appium:isHeadless": !!process.env.CI,
  };
  const driver = await remote({ hostname: "127.0.0.1", port: appium.port, logLevel: "silent", capabilities });

  async function relaunch() {
    await driver.execute("mobile: terminateApp", settings);
    await driver.execute("mobile: launchApp", settings);
  }
  async function tapAndRead() {
    const row = await driver.findElement("-ios predicate string", 'label == "General"');
    await driver.elementClick(Object.values(row)[0]!);
    for (const endsAt = Date.now() + 30_000; ;) {
      const source = await driver.getPageSource();
      if (source.includes(tasks.tap.shows) || Date.now() > endsAt) return source;
    }
  }
  await time("Appium", "tap", tapAndRead, relaunch);
  await relaunch();
  await time("Appium", "read", () => driver.getPageSource());
  await time("Appium", "screenshot", () => driver.takeScreenshot());
});

test("Appium is timed in Safari", async () => {
  const { udid, platformVersion } = simulator;
  // Without this, the library prints every message.
  vi.stubEnv("_TESTING", "1");
  const { createRemoteDebugger } = await import("appium-remote-debugger");
  await execa("xcrun", ["simctl", "openurl", udid, site.page(pageText, { path: "/appium" })]);
  const { stdout: socketPath } = await execa("xcrun", ["simctl", "getenv", udid, "RWI_LISTEN_SOCKET"]);
  const safari = createRemoteDebugger(
    { socketPath, platformVersion, bundleId: "com.apple.mobilesafari", isSafari: true },
    false,
  );
  onTestFinished(() => safari.disconnect());
  await safari.connect(10_000);
  const opened = async () => (await safari.selectApp()).find(({ url }) => url.endsWith("/appium"));
  await expect.poll(opened).toBeDefined();
  const [appId, pageId] = String((await opened())!.id).split(".");
  await safari.selectPage(appId!, Number(pageId));
  await time("Appium", "load", async () => {
    await safari.navToUrl(site.page(pageText));
    return safari.execute("document.documentElement.outerHTML");
  });
  await time("Appium", "evaluate", () => safari.execute(script));
});
