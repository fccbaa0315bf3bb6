import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import getPort from "get-port";
import { scratchFolder } from "./atl.ts";

const installed = (path: string) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));

/** Runs a real Appium server with the real XCUITest driver, on a free loopback port. */
export async function startAppium({ logLevel = "info" } = {}) {
  // Appium finds its drivers through the package.json of its home, and writes a cache there.
  const home = await scratchFolder();
  const driver = installed("appium-xcuitest-driver");
  await mkdir(join(home, "node_modules"));
  await symlink(driver, join(home, "node_modules/appium-xcuitest-driver"));
  await writeFile(
    join(home, "package.json"),
    JSON.stringify({ devDependencies: { "appium-xcuitest-driver": "*" } }),
  );
  const port = await getPort({ host: "127.0.0.1" });
  const args = ["--address", "127.0.0.1", "--port", String(port), "--log-level", logLevel, "--log-no-colors"];
  const child = spawn(process.execPath, [installed("appium/index.js"), ...args], {
    cwd: home,
    env: { ...process.env, APPIUM_HOME: home },
  });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  // At the quieter log levels it does not say that it listens.
  while (!(await fetch(`http://127.0.0.1:${port}/status`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`Appium ended early:\n${output}`);
    await delay(50);
  }

  /** Off macOS the driver takes any device for a physical one, and needs no Apple tools for a runner that is up. */
  const capabilitiesFor = async (wdaUrl: string) => ({
    platformName: "iOS",
    "appium:automationName": "XCUITest",
    "appium:udid": "00008150-000A11CE0000001E",
    "appium:platformVersion": "26.2",
    "appium:webDriverAgentUrl": wdaUrl,
    "appium:mjpegServerPort": await getPort(),
    "appium:skipLogCapture": true,
  });

  return {
    port,
    url: `http://127.0.0.1:${port}`,
    pid: child.pid!,
    output: () => output,
    capabilitiesFor,
    /** Writes a file for `atl serve --capabilities`. */
    async capabilitiesFile(wdaUrl: string, more = {}) {
      const path = join(home, "capabilities.json");
      await writeFile(path, JSON.stringify({ ...(await capabilitiesFor(wdaUrl)), ...more }));
      return path;
    },
    async stop() {
      child.kill("SIGTERM");
      await exited;
      await rm(home, { recursive: true, force: true });
    },
  };
}
