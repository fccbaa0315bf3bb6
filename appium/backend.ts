import { AtlError, messageOf } from "../core/errors.ts";
import { isHttpUrl } from "../core/urls.ts";
import { Files } from "../core/files.ts";
import { onlyDevice } from "../ios/wda/backend.ts";
import { WdaClient } from "../ios/wda/client.ts";
import type { NativeBackend } from "../native-server/device.ts";
import { readCapabilities } from "./capabilities.ts";
import { AppiumTransport } from "./transport.ts";

export interface AppiumOptions {
  url: string;
  /** The path of a file. */
  capabilities: string | undefined;
  home: string;
  log: (line: string) => void;
}

/** The one device that an Appium server or a device cloud gives. Its session starts in the background. */
export async function appiumBackend({ url, capabilities, home, log }: AppiumOptions): Promise<NativeBackend> {
  if (!isHttpUrl(url)) {
    throw new AtlError(
      "bad_request",
      "--appium-url is not an HTTP URL.",
      "Give one such as http://127.0.0.1:4723. Percent-encode any / ? or # in a password.",
    );
  }
  const address = new URL(url);
  const wanted = await readCapabilities(capabilities, new Files(home, { confined: false }));
  const transport = new AppiumTransport(address, wanted, log);
  const started = transport.openSession().catch((error: unknown) => log(messageOf(error)));
  return {
    started: () => started,
    status: () =>
      Promise.resolve({
        backend: "appium",
        device: address.origin,
        ready: transport.connected,
        detail: transport.detail,
      }),
    device: onlyDevice(new WdaClient(transport)),
    close: () => transport.close(),
  };
}
