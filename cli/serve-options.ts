import { Option, type Command } from "commander";
import { defaultSettings, type Settings } from "../core/settings.ts";
import { backendOption } from "./backend-option.ts";
import type { BackendOptions } from "./backends.ts";
import { domains, httpUrl } from "./option-readers.ts";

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

/** The options that say what to drive, and how safely. */
export function addServeOptions(command: Command): Command {
  return command
    .addOption(backendOption())
    .option("--device <name-or-udid>", "the simulator to use")
    .option("--wda-url <url>", "use a WebDriverAgent that already runs", httpUrl("--wda-url"))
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
    .option("--allow-domain <domains...>", "load pages only from these domains and their subdomains", domains)
    .option("--approve-scripts", "make each `evaluate` wait for a person's approval")
    .option(
      "--search-url <url>",
      "the page for `search`, with {query} in it",
      httpUrl("--search-url"),
      defaultSettings.searchUrl,
    );
}
