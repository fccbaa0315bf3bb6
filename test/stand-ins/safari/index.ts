import { rm } from "node:fs/promises";
import { defaultSettings } from "../../../core/settings.ts";
import { WebKitDevice } from "../../../linux/device.ts";
import { screenSize } from "../../../linux/messages.ts";
import { scratchFolder } from "../../support/atl.ts";
import type { Phone } from "../wda/phone.ts";
import { Daemon } from "./daemon.ts";
import { withDeadline } from "./deadline.ts";
import { ReaderApp } from "./reader-app.ts";
import { bars, SafariApp } from "./safari-app.ts";

/** Gives a phone Safari, an app with a web view, and a webinspectord on this socket, all over real WebKit. */
export async function installSafari(phone: Phone, socketPath: string) {
  const home = await scratchFolder();
  const webkit = new WebKitDevice({ ...defaultSettings, home }, () => {});
  const daemon = new Daemon();
  const openProfile = () => withDeadline((deadline) => webkit.openProfile("app", deadline));
  // Tall enough for WebKitGTK's page between Safari's bars.
  const height = bars.status + bars.address + screenSize.height + bars.tools;
  phone.portraitSize = { width: screenSize.width, height };
  await daemon.listen(socketPath);
  return {
    daemon,
    socketPath,
    safari: phone.install(new SafariApp({ phone, daemon, openProfile })),
    reader: phone.install(new ReaderApp({ phone, daemon, openProfile })),
    async stop() {
      await Promise.all([daemon.stop(), webkit.close()]);
      await rm(home, { recursive: true, force: true });
    },
  };
}

export type TestSafari = Awaited<ReturnType<typeof installSafari>>;
