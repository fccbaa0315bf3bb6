import { afterAll, beforeAll } from "vitest";
import { awkward, createPhone, startWda } from "../stand-ins/wda/index.ts";
import { startAppium } from "./appium.ts";
import { startAtl, type StartOptions } from "./atl.ts";

export interface NativeOptions extends StartOptions {
  timing?: typeof awkward;
  /** Puts a real Appium server between ATL and the runner. */
  throughAppium?: boolean;
}

/** `npx vitest run --project through-appium` runs the native suite through Appium. */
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
    appium,
    async stop() {
      await atl.stop();
      await appium?.stop();
      await wda.stop();
    },
  };
}

/** One ATL and one phone for a test file. */
export function useNative(options: NativeOptions = {}) {
  const running = {} as Awaited<ReturnType<typeof startNative>>;
  beforeAll(async () => void Object.assign(running, await startNative(options)));
  afterAll(async () => {
    await running.stop?.();
    // A test may have put another runner in the first one's place.
    await running.wda?.stop();
  });

  const ok = (method: string, params = {}) => running.atl.native.ok(method, params);
  return Object.assign(running, {
    ok,
    send: (method: string, params = {}) => running.atl.native.send(method, params),
    outline: async (params = {}): Promise<string> => (await ok("observe", params)).outline,
    /** The routes that the runner is asked for while `work` runs. */
    async requestsDuring(work: () => Promise<unknown>) {
      const from = running.wda.requests.length;
      await work();
      return running.wda.requests.slice(from);
    },
    /** Starts an app afresh, and gives its outline. */
    open: async (bundleId: string): Promise<string> =>
      (await ok("openApp", { bundleId, relaunch: true })).outline,
  });
}
