import { remote } from "webdriverio";
import { Orders } from "../../test/stand-ins/wda/apps/orders.ts";
import { createPhone, instant, startWda } from "../../test/stand-ins/wda/index.ts";
import { startAppium } from "../../test/support/appium.ts";
import { startAtl } from "../../test/support/atl.ts";
import { overHttp } from "./atl.ts";
import type { Transcript } from "./browser.ts";

type Around = (work: () => Promise<void>) => Promise<void>;

/** A phone with no delays, whose runner works inside `clock.around`. */
async function startPhone() {
  const phone = createPhone(instant);
  const app = phone.install(new Orders(phone, 0));
  const clock = { around: ((work) => work()) as Around };
  const wda = await startWda(phone, 0, (work) => clock.around(work));
  return { phone, app, clock, wda };
}

/** A tool in front of a phone of its own. Each operation gives what it shows of the screen afterwards. */
export interface PhoneTool extends Awaited<ReturnType<typeof startPhone>> {
  name: string;
  transcript: Transcript;
  look(): Promise<string>;
  tap(label: string): Promise<string>;
  /** Replaces the text of the field with this identifier. */
  fill(identifier: string, value: string): Promise<string>;
  stop(): Promise<unknown>;
}

export async function startAtlPhone(): Promise<PhoneTool> {
  const device = await startPhone();
  const atl = await startAtl({ args: ["--wda-url", device.wda.url] });
  const { call, transcript } = overHttp(atl.native.url);
  return {
    ...device,
    name: "ATL",
    transcript,
    look: async () => (await call("observe")).outline,
    tap: async (name) => (await call("click", { name })).changes,
    fill: async (testId, value) => (await call("fill", { testId, value })).changes,
    stop: () => atl.stop().then(() => device.wda.stop()),
  };
}

/** With no log, no idle waits, its fastest locator, no attribute that ATL leaves out, and webdriverio's bare protocol commands. */
export async function startAppiumPhone(): Promise<PhoneTool> {
  const [device, appium] = [await startPhone(), await startAppium({ logLevel: "error" })];
  const driver = await remote({
    hostname: "127.0.0.1",
    port: appium.port,
    logLevel: "silent",
    capabilities: { ...(await appium.capabilitiesFor(device.wda.url)), "appium:newCommandTimeout": 0 },
  });
  await driver.updateSettings({
    waitForIdleTimeout: 0,
    animationCoolOffTimeout: 0,
    pageSourceExcludedAttributes: "type,index",
  });
  const transcript: Transcript = [];
  const find = async (name: string) => Object.values(await driver.findElement("accessibility id", name))[0]!;
  async function see(sent: string) {
    const shown = await driver.getPageSource();
    transcript.push({ sent: `${sent}source`, shown });
    return shown;
  }
  return {
    ...device,
    name: "Appium, webdriverio",
    transcript,
    look: () => see(""),
    async tap(label) {
      await driver.elementClick(await find(label));
      return see(`click ${label}\n`);
    },
    async fill(identifier, value) {
      const field = await find(identifier);
      await driver.elementClear(field);
      await driver.elementSendKeys(field, value);
      return see(`setValue ${identifier} ${value}\n`);
    },
    async stop() {
      await driver.deleteSession();
      await Promise.all([appium.stop(), device.wda.stop()]);
    },
  };
}
