import type { BrowserDevice } from "../browser-server/device.ts";
import type { Settings } from "../core/settings.ts";
import type { NativeBackend } from "../native-server/device.ts";
import { attachedPhones } from "./attached-phones.ts";
import type { Log } from "./mac/start-up.ts";
import { SafariDevice } from "./safari/device.ts";
import { SimulatedPhones } from "./simulated-phones.ts";
import { wdaBackend } from "./wda/backend.ts";

export interface IosOptions {
  settings: Settings;
  log: Log;
  /** A simulator's name or UDID. */
  device?: string;
  wdaUrl?: string;
  inspectorUrl?: string;
}

/** Starts in the background. Closing the native backend stops the runners and deletes ATL's own simulators. */
export function startIos({ settings, log, device, wdaUrl, inspectorUrl }: IosOptions): {
  browser: BrowserDevice;
  native: NativeBackend;
} {
  // The proxy may lead to any phone, so a simulator is paired with it only when one is named.
  const withSimulator = inspectorUrl === undefined || device !== undefined;
  if (wdaUrl !== undefined) {
    const { phones, native } = attachedPhones({ wdaUrl, device, withSimulator, log });
    return {
      browser: new SafariDevice({ phones, inspectorUrl }),
      native: { ...native, sharesPhoneWithBrowser: true },
    };
  }
  const phones = withSimulator ? new SimulatedPhones(settings.home, log, device) : undefined;
  return {
    browser: new SafariDevice({ phones, inspectorUrl }),
    native: phones ? { ...phones.nativeBackend(), sharesPhoneWithBrowser: true } : wdaBackend(undefined),
  };
}
