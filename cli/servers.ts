import { randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { BrowserPort } from "../browser-server/port.ts";
import { commands } from "../catalog/commands.ts";
import { Dispatcher } from "../core/dispatcher.ts";
import type { PortName } from "../core/envelope.ts";
import { writeAtomically } from "../core/files.ts";
import type { Listener } from "../core/http/listener.ts";
import { isLoopback } from "../core/http/loopback.ts";
import { createServer } from "../core/http/server.ts";
import { Hub } from "../core/hub.ts";
import { serverRecordPath, type ServerRecord } from "../core/server-record.ts";
import type { Settings } from "../core/settings.ts";
import { version } from "../core/version.ts";
import type { Backends } from "./backends.ts";
import type { ServeOptions } from "./serve.ts";

/** A device that will not close is left to its own watchdog. */
const shutdownLimitMs = 20_000;

interface Parts {
  options: ServeOptions;
  settings: Settings;
  backends: Backends;
  listeners: Record<PortName, Listener>;
}

function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

function tokenFor({ token, host }: ServeOptions): string | undefined {
  if (typeof token === "string" && token !== "") return token;
  return token === true || !isLoopback(host) ? newSecret() : undefined;
}

/** Joins the commands to the devices and the ports, and serves until a signal or `atl stop`. */
export async function runServers({ options, settings, backends, listeners }: Parts): Promise<void> {
  const hub = new Hub(settings);
  const nativeModule = await import("../native-server/port.ts").catch(() => undefined);
  const ports = {
    browser: new BrowserPort(backends.browser, hub),
    native: nativeModule
      ? new nativeModule.NativePort(backends.native, hub)
      : ({
          name: "native",
          started: async () => {},
          close: async () => {},
          status: async () => ({}),
        } as never),
  };
  const dispatcher = new Dispatcher(hub, ports, commands);
  const { browser, native } = listeners;
  const record: ServerRecord = {
    pid: process.pid,
    url: browser.url,
    nativeUrl: native.url,
    key: newSecret(),
    token: tokenFor(options),
  };
  const recordPath = serverRecordPath(settings.home, browser.port);

  let stopping = false;
  async function shutDown(exitCode = 0): Promise<void> {
    // Under `npm start`, one Ctrl-C arrives twice.
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(1), shutdownLimitMs).unref();
    await rm(recordPath, { force: true }).catch(console.error);
    await Promise.allSettled([ports.browser.close(), ports.native.close()]);
    process.exit(exitCode);
  }
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void shutDown());
  // Sessions are worth more than a clean exit: a stray rejection is logged, and the server stays up.
  process.on("unhandledRejection", (error) => console.error("Unhandled in ATL:", error));

  try {
    await writeAtomically(recordPath, JSON.stringify(record));
  } catch (error) {
    console.error(`${String(error)} Set ATL_HOME to a folder that you can write to.`);
    return shutDown(1);
  }
  for (const on of ["browser", "native"] as const) {
    const app = createServer(on, {
      dispatcher,
      host: options.host,
      token: record.token,
      key: record.key,
      openApi: async () => (await import("../catalog/openapi.ts")).openApiDocument(on),
      shutDown: () => void shutDown(),
    });
    await app.ready();
    listeners[on].serve((request, response) => app.routing(request, response));
  }

  const { backend } = backends.browser.status();
  console.log(`ATL ${version} on ${backend}: browser ${browser.url}, native ${native.url}`);
  if (record.token !== undefined) console.log(`Calls need the token in ${recordPath}`);
}
