import { spawn } from "node:child_process";
import { once } from "node:events";
import { execaSync } from "execa";
import getPort from "get-port";
import { remote } from "webdriverio";
import { phone } from "./browser.ts";

/** webdriverio with WebKitWebDriver and MiniBrowser: the same engine that ATL embeds. */
export async function startWebKitDriver() {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]);
  const display = `:${String(await once(xvfb.stdout, "data")).trim()}`;
  const port = await getPort({ host: "127.0.0.1" });
  const env = { ...process.env, DISPLAY: display, DBUS_SESSION_BUS_ADDRESS: "disabled:" };
  const server = spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], { env, stdio: "ignore" });
  const files = execaSync("dpkg", ["-L", "libwebkit2gtk-4.1-0"], { lines: true }).stdout;
  const binary = files.find((file) => file.endsWith("/MiniBrowser"));
  const driver = await remote({
    hostname: "127.0.0.1",
    port,
    logLevel: "silent",
    connectionRetryCount: 10,
    capabilities: {
      browserName: "MiniBrowser",
      "wdio:enforceWebDriverClassic": true,
      "webkitgtk:browserOptions": { binary, args: ["--automation"] },
    } as WebdriverIO.Capabilities,
  });
  await driver.setWindowSize(phone.width, phone.height);
  return {
    driver,
    async stop() {
      await driver.deleteSession();
      server.kill();
      xvfb.kill();
    },
  };
}
