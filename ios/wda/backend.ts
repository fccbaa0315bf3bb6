import { AtlError } from "../../core/errors.ts";
import { Queue } from "../../core/queue.ts";
import { isHttpUrl, withoutUrlPasswords } from "../../core/urls.ts";
import type { NativeBackend, NativeDevice } from "../../native-server/device.ts";
import { WdaClient } from "./client.ts";
import { HttpTransport } from "./http-transport.ts";

const howToGetADevice =
  "Native apps need a Mac with Xcode: run ATL there, or give it a running WebDriverAgent with --wda-url, or an Appium server with --appium-url.";

const noBackend: NativeBackend = {
  started: () => Promise.resolve(),
  status: () => Promise.resolve({ backend: "none", device: null, ready: false, detail: howToGetADevice }),
  device: () =>
    Promise.reject(new AtlError("no_device", "There is no iOS device to drive.", howToGetADevice)),
  close: () => Promise.resolve(),
};

/** The `device` method of a backend that has just the one. */
export function onlyDevice(runner: WdaClient): NativeBackend["device"] {
  const device: NativeDevice = { queue: new Queue(), runner };
  return (session = "default") => {
    if (session === "default") return Promise.resolve(device);
    const message = `This runner drives one device, so it has no session ${JSON.stringify(session)}.`;
    return Promise.reject(new AtlError("unsupported", message, "Leave out `session`."));
  };
}

/** A WebDriverAgent that somebody else runs. */
export function wdaBackend(url: string | undefined): NativeBackend {
  if (url === undefined) return noBackend;
  const device = withoutUrlPasswords(url);
  if (!isHttpUrl(url)) {
    throw new AtlError(
      "bad_request",
      `${device} is not an HTTP URL.`,
      "Give --wda-url one such as http://127.0.0.1:8100.",
    );
  }
  const transport = new HttpTransport(url);
  const runner = new WdaClient(transport);
  return {
    started: () => Promise.resolve(),
    async status() {
      const ready = await transport.isUp();
      return { backend: "wda", device, ready, detail: ready ? undefined : "WebDriverAgent does not answer." };
    },
    device: onlyDevice(runner),
    close: () => Promise.resolve(runner.reset()),
  };
}
