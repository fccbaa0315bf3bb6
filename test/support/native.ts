import { afterAll, beforeAll } from "vitest";
import { awkward, createPhone, startWda, type TestPhone, type TestWda } from "../stand-ins/wda/index.ts";
import { startAppium } from "./appium.ts";
import { startAtl, type StartOptions, type TestAtl } from "./atl.ts";

export interface NativeOptions extends StartOptions {
  timing?: typeof awkward;
  /** Puts a real Appium server between ATL and the runner. */
  throughAppium?: boolean;
}

/** Everything under test/native also runs through Appium. */
export const backend = process.env.ATL_TEST_BACKEND === "appium" ? "appium" : "wda";

/** Runs `atl serve` in front of a new stand-in phone. */
export async function startNative({
  timing = awkward,
  throughAppium = backend === "appium",
  args = [],
  ...options
}: NativeOptions = {}) {
  const phone = createPhone(timing);
  const wda = await startWda(phone);
  const appium = throughAppium ? await startAppium() : undefined;
  const route = appium
    ? ["--appium-url", appium.url, "--capabilities", await appium.capabilitiesFile(wda.url)]
    : ["--wda-url", wda.url];
  const atl = await startAtl({ ...options, args: [...route, ...args] });
  return {
    atl,
    phone,
    wda,
    async stop() {
      await atl.stop();
      await appium?.stop();
      await wda.stop();
    },
  };
}

/** One ATL and one phone for a test file. */
export function useNative(options: NativeOptions = {}) {
  const running = {} as { atl: TestAtl; phone: TestPhone; wda: TestWda; stop(): Promise<void> };
  beforeAll(async () => void Object.assign(running, await startNative(options)));
  afterAll(() => running.stop?.());

  const ok = (method: string, params = {}) => running.atl.native.ok(method, params);
  return Object.assign(running, {
    ok,
    send: (method: string, params = {}) => running.atl.native.send(method, params),
    /** Starts an app afresh, and gives its outline. */
    open: async (bundleId: string): Promise<string> =>
      (await ok("openApp", { bundleId, relaunch: true })).outline,
  });
}
