import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished } from "vitest";
import type { PortName } from "../../core/envelope.ts";
import { errorCodes } from "../../core/errors.ts";
import type { TestPhone } from "../stand-ins/wda/index.ts";
import { scratchFolder, type StartOptions, type TestAtl } from "../support/atl.ts";
import { startSite } from "../support/site.ts";
import { paramsFor, tables, type Bounds } from "./calls.ts";

const form = `<title>Form</title><p>Some words <a href="#part">Part</a></p>
  <label>Email <input id="email" data-testid="email"></label> <label>Password <input type="password"></label>
  <label>Phone <textarea></textarea></label> <label>Size <select><option>Small<option>Large</select></label>
  <label><input type="checkbox"> Agree</label> <input type="file" multiple> <input type="date"> <input type="range">
  <button onclick="console.log(this); fetch('/data')">Go</button> <div style="height: 1500px"></div>`;

const files = { "data.json": '{"cookies":[],"origins":[]}', "empty.png": "", "bytes.txt": "\0\xff\t\n" };

/** How long after its deadline a reply counts as a hang. */
const graceMs = 15_000;

export interface FuzzOptions {
  start: (options: StartOptions) => Promise<{ atl: TestAtl; phone: TestPhone; stop(): Promise<void> }>;
  seed: number;
  /** Calls for each command of each port. */
  numRuns: number;
  /** Seconds for each call. */
  timeout: number;
  /** Calls between two returns to a known screen. */
  resetEvery: number;
  /** Calls no commands but these, with the parameters that they get in a whole run. */
  only?: string[];
}

/** What is wrong with a reply, whatever was asked. */
function faultIn(on: PortName, method: string, reply: any): string | undefined {
  if (reply.success) return tables[on][method]!.result.safeParse(reply.result).error?.message;
  if (reply.code === "atl_bug" || !(reply.code in errorCodes)) return `${reply.code}: ${reply.error}`;
  if (["device_lost", "page_crashed"].includes(reply.code)) return `it crashed the device: ${reply.error}`;
  return undefined;
}

async function resetBrowser({ browser }: TestAtl, url: string) {
  await browser.ok("switchSession", { name: "default" });
  for (const { name } of (await browser.ok("listSessions")).sessions)
    if (name !== "default") await browser.ok("closeSession", { name });
  await browser.ok("unmock");
  const { tabs } = await browser.ok("listTabs");
  await browser.ok("openTab", { url });
  for (const { tabId } of tabs) await browser.send("closeTab", { tabId });
  await browser.ok("markElements");
}

async function resetPhone({ native }: TestAtl, phone: TestPhone) {
  phone.install(phone.signUp);
  await native.ok("openApp", { bundleId: phone.signUp.bundleId, relaunch: true });
  await native.ok("markElements");
}

/** Calls every command of both ports with odd parameters. Gives what went wrong, and a count of each outcome. */
export async function fuzzCommands({ start, timeout, resetEvery, only, ...sampling }: FuzzOptions) {
  const [site, scratch] = await Promise.all([startSite(), scratchFolder()]);
  onTestFinished(() => site.stop().then(() => rm(scratch, { recursive: true })));
  const folder = join(scratch, "files");
  await mkdir(folder);
  const url = site.page(form, { path: "/" });
  site.route("/data", (_request, response) => response.end('{"a":1}'));
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  const bounds: Bounds = { origin: site.origin, folder, files: Object.keys(files) };
  const running = await start({ args: ["--search-url", `${url}?q={query}`, "--allow-domain", "127.0.0.1"] });
  onTestFinished(() => running.stop());
  const { atl, phone } = running;
  phone.signUp.confirmationUrl = url;

  const faults: string[] = [];
  const outcomes: Record<string, number> = {};
  async function attempt(on: PortName, method: string, params: any) {
    const body = JSON.stringify({ method, params: { ...params, timeout: params.timeout ?? timeout } });
    const reply = await fetch(`${atl[on].url}/command`, {
      method: "POST",
      body,
      signal: AbortSignal.timeout(timeout * 1000 + graceMs),
    }).then<any, any>(
      (response) => response.json(),
      (error) => ({ code: "no reply", error: String(error) }),
    );
    const outcome = reply.code ?? "success";
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    const fault = faultIn(on, method, reply);
    if (fault)
      faults.push(`${on} ${body.replace(/(.{1,8}?)\1{9,}/g, "$1…").slice(0, 400)} → ${fault.slice(0, 300)}`);
    if (body.includes("emergencyStop")) await atl[on].ok("resume");
    if (method === "lock") await atl[on].send("unlock", { ...params, duration: undefined, timeout: 30 });
  }

  const reset = { browser: () => resetBrowser(atl, url), native: () => resetPhone(atl, phone) };
  for (const on of ["browser", "native"] as const) {
    const calls = Object.keys(tables[on])
      .flatMap((method, at) =>
        fc
          .sample(paramsFor(on, method, bounds), {
            ...sampling,
            seed: sampling.seed * 1000 + at,
            unbiased: true,
          })
          .map((params) => ({ method, params })),
      )
      .filter(({ method }) => only?.includes(method) ?? true);
    for (const [at, { method, params }] of calls.entries()) {
      if (at % resetEvery === 0)
        await reset[on]().catch((error) => faults.push(`before ${method}: ${error}`));
      await attempt(on, method, params);
    }
    await reset[on]();
  }
  expect.soft(atl.output()).not.toContain("Unhandled");
  return { faults, outcomes };
}
