import type { BrowserDevice } from "../browser-server/device.ts";
import { AtlError } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import type { NativeBackend } from "../native-server/device.ts";

export interface BackendOptions {
  backend: "ios" | "webkit";
  device?: string;
  wdaUrl?: string;
  inspectorUrl?: string;
  appiumUrl?: string;
  capabilities?: string;
}

export interface Backends {
  browser: BrowserDevice;
  native: NativeBackend;
}

function log(line: string): void {
  console.error(line);
}

async function webKit(settings: Settings): Promise<BrowserDevice> {
  const { WebKitDevice } = await import("../linux/device.ts");
  return new WebKitDevice(settings, log);
}

/** The backend that `atl setup` must have prepared. A device behind a URL needs nothing of this machine. */
export function localBackend(options: BackendOptions): BackendOptions["backend"] | undefined {
  const { backend, device, wdaUrl, inspectorUrl, appiumUrl } = options;
  if (backend === "webkit" && inspectorUrl === undefined) return "webkit";
  if ((wdaUrl ?? appiumUrl) !== undefined) return undefined;
  return inspectorUrl === undefined || device !== undefined ? "ios" : undefined;
}

/** The one place that picks what the two ports drive. Both go on starting in the background. */
export async function startBackends(options: BackendOptions, settings: Settings): Promise<Backends> {
  const { device, wdaUrl, inspectorUrl, appiumUrl, capabilities } = options;
  const withSafari = options.backend === "ios" || inspectorUrl !== undefined;
  if (appiumUrl !== undefined) {
    // No simulator is started: a second runner on Appium's own would end the first.
    const safari = withSafari && new (await import("../ios/safari/device.ts")).SafariDevice({ inspectorUrl });
    const { appiumBackend } = await import("../appium/backend.ts");
    const native = await appiumBackend({ url: appiumUrl, capabilities, home: settings.home, log });
    return { browser: safari || (await webKit(settings)), native };
  }
  if (capabilities !== undefined) {
    throw new AtlError("bad_request", "--capabilities is for an Appium server.", "Give --appium-url too.");
  }
  if (withSafari) {
    const { startIos } = await import("../ios/backend.ts");
    return startIos({ settings, log, device, wdaUrl, inspectorUrl });
  }
  const browser = await webKit(settings);
  const { wdaBackend } = await import("../ios/wda/backend.ts");
  return { browser, native: wdaBackend(wdaUrl) };
}
