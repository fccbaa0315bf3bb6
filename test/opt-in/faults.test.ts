import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { cutsInspectorOnSignal, signalBelow } from "../linux/processes.ts";
import { Tally } from "../stand-ins/wda/apps/tally.ts";
import { instant, type TestPhone } from "../stand-ins/wda/index.ts";
import { startAtl, type TestAtl } from "../support/atl.ts";
import { startOnIos } from "../support/ios.ts";
import { only, seeded } from "../support/seeded.ts";
import { mischief, startWitness, type Witness } from "./witness.ts";

const timeout = 60 * 60_000;
const commandSeconds = 4;
/** When a reply counts as a hang. A lost device's new start is not part of a command's time. */
const hangMs = 25_000;

interface Deed {
  on: "browser" | "native";
  method: string;
  params: object;
  /** How often it really happened, by the site's or the phone's own record. */
  times: () => number;
  /** A browser may repeat a load, and ATL does not count one as input. */
  isLoad?: true;
}

/** Makes ready, and gives the function that strikes. */
type Fault = (hangUp: AbortController) => Promise<() => unknown> | (() => unknown);

function webDeeds(site: Witness): Record<string, (token: string) => Deed> {
  const deed = (method: string, params: object, record: string): Deed => ({
    on: "browser",
    method,
    params,
    times: () => site.timesHeard(record),
  });
  const load = (method: string, token: string, move = (url: string) => url): Deed => ({
    ...deed(method, { url: move(site.formUrl(`${token}b`)) }, `load-${token}b`),
    isLoad: true,
  });
  return {
    click: (token) => deed("click", { name: "Go" }, `click-${token}`),
    fill: (token) => deed("fill", { name: "Note", value: token }, `fill-${token}`),
    evaluate: (token) => deed("evaluate", { script: `record("script-${token}")` }, `script-${token}`),
    goto: (token) => load("goto", token),
    "goto another site": (token) => load("goto", token, (url) => site.crossSite(url)),
    openTab: (token) => load("openTab", token),
  };
}

function webFaults({ browser }: TestAtl, site: Witness): Record<string, Fault> {
  const fromPage = Object.entries(mischief).map(([name, script]) => [name, () => site.arm(browser, script)]);
  return { ...Object.fromEntries(fromPage), "a hang-up": (hangUp) => () => hangUp.abort() };
}

interface Trial {
  atl: TestAtl;
  faults: Record<string, Fault>;
  deeds: Record<string, (token: string) => Deed>;
  /** Brings a known screen, on which each deed can be done. */
  reset: (token: string) => Promise<unknown>;
  seed: number;
  numRuns: number;
}

async function attempt(atl: TestAtl, { on, method, params }: Deed, hangUp: AbortSignal): Promise<any> {
  const body = JSON.stringify({ method, params: { ...params, timeout: commandSeconds } });
  const reply = fetch(`${atl[on].url}/command`, { method: "POST", body, signal: hangUp }).then(
    (response) => response.json(),
    () => ({ code: hangUp.aborted ? "cancelled" : "no reply", mayHaveActed: true }),
  );
  const late = delay(hangMs, { code: "no reply" }, { ref: false });
  return Promise.race([reply, late]);
}

function lieIn(reply: any, { times, isLoad }: Deed, timesAtReply: number): string | undefined {
  if (["no reply", "atl_bug"].includes(reply.code)) return reply.code;
  if (reply.success && timesAtReply === 0) return "success, but it did not happen";
  if (isLoad) return undefined;
  if (times() > 1) return `it happened ${times()} times`;
  if (!reply.success && !reply.mayHaveActed && times() > 0) return "it happened, with no mayHaveActed";
  return undefined;
}

async function runTrial({ atl, faults, deeds, reset, ...sampling }: Trial) {
  const plan = fc.record({
    fault: fc.constantFrom(...Object.keys(faults).filter((name) => only?.includes(name) ?? true)),
    command: fc.constantFrom(...Object.keys(deeds)),
    // Below 0, the fault comes before the command.
    afterMs: fc.oneof(fc.integer({ min: -30, max: 15 }), fc.nat(80)),
  });
  const problems: string[] = [];
  const outcomes: Record<string, string[]> = {};
  await reset("r0");
  for (const [round, { fault, command, afterMs }] of fc
    .sample(plan, { ...sampling, unbiased: true })
    .entries()) {
    const about = `round ${round}, ${fault} ${afterMs} ms into ${command}`;
    const hangUp = new AbortController();
    const strike = await faults[fault]!(hangUp);
    const deed = deeds[command]!(`r${round}`);
    const [{ reply, timesAtReply }] = await Promise.all([
      delay(Math.max(0, -afterMs))
        .then(() => attempt(atl, deed, hangUp.signal))
        .then((answer) => ({ reply: answer, timesAtReply: deed.times() })),
      delay(Math.max(0, afterMs)).then(strike),
    ]);
    (outcomes[fault] ??= []).push(reply.code ?? "success");

    // A loss that the command did not meet is told to the next one, once.
    const next = `r${round + 1}`;
    await reset(next).catch(async (error) => {
      if (
        !/"code":"(device_lost|page_crashed|page_hung|app_crashed|session_lost|dialog_open)"/.test(
          error.message,
        )
      )
        problems.push(`${about}: then ${error.message}`);
      await reset(next).catch((again) =>
        expect.unreachable([...problems, `${about}: no recovery: ${again.message}`].join("\n")),
      );
    });
    const lie = lieIn(reply, deed, timesAtReply);
    if (lie) problems.push(`${about}: ${lie}: ${JSON.stringify(reply)}`);
  }
  for (const [fault, codes] of Object.entries(outcomes)) console.log(`${fault}: ${codes.sort().join(" ")}`);
  expect(problems).toEqual([]);
  expect(atl.output()).not.toContain("Unhandled");
}

async function resetPage({ browser }: TestAtl, site: Witness, token: string) {
  // `goto` leaves a page with a dialog only once several have been answered.
  for (let answered = 0; answered < 6 && (await browser.send("dialog")).result?.open; answered++)
    await browser.send("dialog", { action: "dismiss" });
  await browser.ok("goto", { url: site.formUrl(token) });
  // Safari would suspend a tab behind another. In the stand-in it runs on, and its card never keeps its title.
  site.endReloading();
  for (const { tabId, active } of (await browser.ok("listTabs")).tabs)
    if (!active) await browser.ok("closeTab", { tabId });
  await browser.ok("expect", { name: "Go" });
}

async function witness() {
  const site = await startWitness();
  onTestFinished(() => site.stop());
  return site;
}

async function ios() {
  const atl = await startOnIos();
  onTestFinished(() => atl.stop());
  atl.phone.timing = instant;
  return atl;
}

test("on WebKitGTK, random faults give no hang and no false success", { timeout }, async () => {
  const [site, atl] = await Promise.all([witness(), startAtl({ env: cutsInspectorOnSignal })]);
  onTestFinished(() => atl.stop());
  const kill = (name: string) => () => () => signalBelow(atl.child.pid!, name);
  await runTrial({
    atl,
    faults: {
      ...webFaults(atl, site),
      "a killed web process": kill("WebKitWebProcess"),
      "a killed host": kill("gjs"),
      "a killed Xvfb": kill("Xvfb"),
      "a cut inspector socket": () => () => atl.child.kill("SIGUSR2"),
    },
    deeds: webDeeds(site),
    reset: (token) => resetPage(atl, site, token),
    ...seeded(9, 120),
  });
});

test("in Safari, random faults give no hang and no false success", { timeout }, async () => {
  const [site, atl] = await Promise.all([witness(), ios()]);
  await runTrial({
    atl,
    faults: {
      "a hang-up": (hangUp) => () => hangUp.abort(),
      "a reload loop": () => site.arm(atl.browser, mischief["a reload loop"]),
      "a cut inspector socket": () => () => atl.daemon.dropClients(),
      "a crashed runner": () => () => atl.mac.simulator.endRunner({ crash: true }),
      "a crash of Safari": () => () => atl.phone.terminate(atl.safari.bundleId),
    },
    deeds: webDeeds(site),
    reset: (token) => resetPage(atl, site, token),
    ...seeded(10, 40),
  });
});

function tapDeeds(phone: TestPhone, tally: Tally): Trial["deeds"] {
  const deed = (method: string, params: object) => (): Deed => {
    const before = phone.touches.length;
    const [taps] = tally.taps as [number];
    // A touch that missed the app still went out, but is no success.
    const times = () => Math.max(tally.taps[0]! - taps, phone.touches.length - before > 1 ? 2 : 0);
    return { on: "native", method, params, times };
  };
  return { click: deed("click", { name: "Key 0" }), tap: deed("tap", { x: 40, y: 120 }) };
}

test("in a native app, random faults give no hang and no false success", { timeout }, async () => {
  const atl = await ios();
  const { simulator } = atl.mac;
  const tally = atl.phone.install(new Tally(3));
  await runTrial({
    atl,
    faults: {
      "a hang-up": (hangUp) => () => hangUp.abort(),
      "a crashed runner": () => () => simulator.endRunner({ crash: true }),
      "an ended runner": () => () => simulator.endRunner(),
      "a dropped session": () => () => simulator.wda!.dropSession(),
      "a crash of the app": () => () => atl.phone.terminate(tally.bundleId),
    },
    deeds: tapDeeds(atl.phone, tally),
    reset: () => atl.native.ok("openApp", { bundleId: tally.bundleId }),
    ...seeded(11, 40),
  });
});
