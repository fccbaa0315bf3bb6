import { Command, InvalidArgumentError, Option } from "commander";
import { listen } from "../core/http/listener.ts";
import { atlHome } from "../core/server-record.ts";
import { defaultSettings, type Settings } from "../core/settings.ts";
import { startBackends, type BackendOptions } from "./backends.ts";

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

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

function httpUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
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

async function serve(options: ServeOptions): Promise<void> {
  const settings: Settings = {
    home: atlHome(),
    input: options.input,
    allowedSchemes: options.allowScheme ?? [],
    allowedDomains: options.allowDomain ?? [],
    approveScripts: options.approveScripts ?? false,
    searchUrl: options.searchUrl,
  };
  const browser = await listen(options.host, options.port);
  const native = await listen(options.host, options.nativePort).catch(async (error: unknown) => {
    await browser.close();
    throw error;
  });
  // The devices start in other processes while this one loads the commands.
  const backends = await startBackends(options, settings).catch(async (error: unknown) => {
    await Promise.all([browser.close(), native.close()]);
    throw error;
  });
  const { runServers } = await import("./servers.ts");
  await runServers({ options, settings, backends, listeners: { browser, native } });
}

export function serveCommand(): Command {
  const platformBackend = process.platform === "darwin" ? "ios" : "webkit";
  return new Command("serve")
    .description("Run both servers in the foreground.")
    .option("--port <number>", "the browser port; 0 takes a free one", portNumber, 9222)
    .option("--native-port <number>", "the native port; 0 takes a free one", portNumber, 9223)
    .option("--host <address>", "the address to listen on; off loopback a token is required", "127.0.0.1")
    .addOption(new Option("--token [token]", "require this token, or a generated one").env("ATL_TOKEN"))
    .addOption(
      new Option("--backend <name>", "what to drive").choices(["ios", "webkit"]).default(platformBackend),
    )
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
    )
    .option("--grid", "answer as a Selenium Grid relay node")
    .action(serve);
}
