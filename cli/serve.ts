import { Command, InvalidArgumentError, Option } from "commander";
import { listen } from "../core/http/listener.ts";
import { atlHome } from "../core/server-record.ts";
import { defaultSettings, type Settings } from "../core/settings.ts";
import { isHttpUrl } from "../core/urls.ts";
import { version } from "../core/version.ts";
import { backendOption } from "./backend-option.ts";
import { localBackend, startBackends, type BackendOptions } from "./backends.ts";
import type { RunningServers } from "./servers.ts";

/** A device that will not close is left to its own watchdog. */
const shutdownLimitMs = 20_000;

export interface ServeOptions extends BackendOptions {
  port: number;
  nativePort: number;
  host: string;
  token?: string | true;
  input: Settings["input"];
  allowScheme?: Settings["allowedSchemes"];
  allowDomain?: string[];
  approveScripts?: boolean;
  searchUrl: string;
  grid?: boolean;
}

export function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

function httpUrl(text: string): string {
  if (isHttpUrl(text)) return text;
  throw new InvalidArgumentError("Give a whole URL, such as http://127.0.0.1:8100.");
}

function addDomains(text: string, earlier: string[] = []): string[] {
  const urls = text
    .split(",")
    .map((domain) => `http://${domain.trim().replace(/^(?:\w+:\/\/)?(?:\*?\.)?/, "")}`);
  if (urls.every((url) => URL.canParse(url)))
    return [...earlier, ...urls.map((url) => new URL(url).hostname)];
  throw new InvalidArgumentError("Give domains, such as example.com.");
}

/** Starts both servers in this process, with no signal handlers and no printing. */
export async function serve(options: ServeOptions): Promise<RunningServers> {
  const settings: Settings = {
    home: atlHome(),
    input: options.input,
    allowedSchemes: options.allowScheme ?? [],
    allowedDomains: options.allowDomain ?? [],
    approveScripts: options.approveScripts ?? false,
    searchUrl: options.searchUrl,
  };
  const opened: { close(): Promise<void> }[] = [];
  try {
    const browser = await listen(options.host, options.port);
    opened.push(browser);
    const native = await listen(options.host, options.nativePort);
    opened.push(native);
    // The devices start in other processes while this one loads the commands.
    const backends = await startBackends(options, settings);
    opened.push(backends.browser, backends.native);
    const { runServers } = await import("./servers.ts");
    return await runServers({ options, settings, backends, listeners: { browser, native } });
  } catch (error) {
    await Promise.allSettled(opened.map((part) => part.close()));
    throw error;
  }
}

async function serveInForeground(options: ServeOptions & { setup?: boolean }): Promise<void> {
  const backend = options.setup && localBackend(options);
  if (backend) await (await import("./commands/setup.ts")).setUp({ backend, tests: false });
  // The handlers stay on: under `npm start`, one Ctrl-C arrives twice.
  const signalled = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  // Logged-in sessions are worth more than a tidy exit.
  process.on("unhandledRejection", (error) => console.error("Unhandled in ATL:", error));
  const servers = await serve(options);
  console.log(`ATL ${version} on ${servers.backend}: browser ${servers.url}, native ${servers.nativeUrl}`);
  if (servers.token !== undefined) console.log(`Calls need the token in ${servers.recordPath}`);
  await Promise.race([signalled, servers.stopRequested]);
  setTimeout(() => process.exit(1), shutdownLimitMs).unref();
  await servers.close();
  process.exit(0);
}

/** The options that say what to drive, and how safely. */
export function addServeOptions(command: Command): Command {
  return command
    .addOption(backendOption())
    .option("--device <name-or-udid>", "the simulator to use")
    .option("--wda-url <url>", "use a WebDriverAgent that already runs", httpUrl)
    .option(
      "--inspector-url <url>",
      "use an ios-webkit-debug-proxy that already runs (not on ports 9221-9322, its defaults)",
    )
    .addOption(
      new Option("--appium-url <url>", "serve the native port through an Appium server")
        .env("ATL_APPIUM_URL")
        .conflicts("wdaUrl"),
    )
    .option("--capabilities <file>", "the JSON capabilities for --appium-url")
    .addOption(
      new Option("--input <kind>", "the default kind of input on pages")
        .choices(["real", "dom"])
        .default(defaultSettings.input),
    )
    .addOption(
      new Option("--allow-scheme <schemes...>", "let these URLs be opened").choices(["file", "javascript"]),
    )
    .option(
      "--allow-domain <domains...>",
      "load pages only from these domains and their subdomains",
      addDomains,
    )
    .option("--approve-scripts", "make each `evaluate` wait for a person's approval")
    .option(
      "--search-url <url>",
      "the page for `search`, with {query} in it",
      httpUrl,
      defaultSettings.searchUrl,
    );
}

export function serveCommand(): Command {
  const command = new Command("serve")
    .option("--port <number>", "the browser port; 0 takes a free one", portNumber, 9222)
    .option("--native-port <number>", "the native port; 0 takes a free one", portNumber, 9223)
    .option("--host <address>", "the address to listen on; off loopback a token is required", "127.0.0.1")
    .addOption(new Option("--token [token]", "require this token, or a generated one").env("ATL_TOKEN"))
    .option("--setup", "first install what these options need, as `atl setup` does")
    .option("--grid", "answer as a Selenium Grid relay node");
  return addServeOptions(command).action(serveInForeground);
}
