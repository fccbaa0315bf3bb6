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
    const { startIos } = await import("../ios/backend.ts").catch((error) => Promise.reject(error));
    return startIos({ settings, log, device, wdaUrl, inspectorUrl });
  }
  const linux = await import("../linux/device.ts").catch(() => undefined);
  const browser = linux
    ? new linux.WebKitDevice(settings, log)
    : ({
        started: async () => {},
        close: async () => {},
        status: () => ({ backend: "webkit", device: null, ready: false }),
      } as never);
  const { wdaBackend } = await import("../ios/wda/backend.ts");
  return { browser, native: wdaBackend(wdaUrl) };
}
