import { rm } from "node:fs/promises";
import { BrowserPort } from "../browser-server/port.ts";
import { commands } from "../catalog/commands.ts";
import { Dispatcher } from "../core/dispatcher.ts";
import type { PortName } from "../core/envelope.ts";
import { writeAtomically } from "../core/files.ts";
import { newSecret } from "../core/http/guard.ts";
import type { Listener } from "../core/http/listener.ts";
import { isLoopback } from "../core/http/loopback.ts";
import { createServer } from "../core/http/server.ts";
import { Hub } from "../core/hub.ts";
import { serverRecordPath, type ServerRecord } from "../core/server-record.ts";
import type { Settings } from "../core/settings.ts";
import { NativePort } from "../native-server/port.ts";
import type { Backends } from "./backends.ts";
import type { ServeOptions } from "./serve-options.ts";

export interface RunningServers extends ServerRecord {
  recordPath: string;
  backend: string;
  /** Resolves on `atl stop`. */
  stopRequested: Promise<void>;
  close(): Promise<void>;
}

interface Parts {
  options: ServeOptions;
  settings: Settings;
  backends: Backends;
  listeners: Record<PortName, Listener>;
}

function tokenFor({ token, host }: ServeOptions): string | undefined {
  if (typeof token === "string" && token !== "") return token;
  return token === true || !isLoopback(host) ? newSecret() : undefined;
}

/** Joins the commands to the devices and the ports. */
export async function runServers({ options, settings, backends, listeners }: Parts): Promise<RunningServers> {
  const hub = new Hub(settings);
  const ports = {
    browser: new BrowserPort(backends.browser, hub),
    native: new NativePort(backends.native, hub),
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

  let requestStop!: () => void;
  const stopRequested = new Promise<void>((resolve) => (requestStop = resolve));

  await writeAtomically(recordPath, JSON.stringify(record));
  for (const on of ["browser", "native"] as const) {
    const app = createServer(on, {
      dispatcher,
      host: options.host,
      token: record.token,
      key: record.key,
      openApi: async () => (await import("../catalog/openapi.ts")).openApiDocument(on),
      shutDown: requestStop,
    });
    if (options.grid && on === "browser")
      await app.register((await import("../grid/routes.ts")).gridRoutes, { dispatcher });
    await app.ready();
    listeners[on].serve((request, response) => app.routing(request, response));
  }

  async function close(): Promise<void> {
    // Saving a login in Safari takes the runner, so the native port goes last.
    await Promise.allSettled([rm(recordPath), ports.browser.close().finally(() => ports.native.close())]);
    await Promise.all([browser.close(), native.close()]);
  }
  return { ...record, recordPath, backend: backends.browser.status().backend, stopRequested, close };
}
