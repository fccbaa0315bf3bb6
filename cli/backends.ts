import type { BrowserDevice } from "../browser-server/device.ts";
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

/** The one place that picks what the two ports drive. Both go on starting in the background. */
export async function startBackends(options: BackendOptions, settings: Settings): Promise<Backends> {
  const { device, wdaUrl, inspectorUrl } = options;
  if (options.backend === "ios" || inspectorUrl !== undefined) {
    const { startIos } = await import("../ios/backend.ts");
    return startIos({ settings, log, device, wdaUrl, inspectorUrl });
  }
  const { WebKitDevice } = await import("../linux/device.ts");
  const browser = new WebKitDevice(settings, log);
  const { wdaBackend } = await import("../ios/wda/backend.ts");
  return { browser, native: wdaBackend(wdaUrl) };
}
