import { Command, Option } from "commander";
import { version } from "../../core/version.ts";
import { localBackend } from "../backends.ts";
import { endingSignals } from "../interruption.ts";
import { portNumber } from "../option-readers.ts";
import { addServeOptions, type ServeOptions } from "../serve-options.ts";
import { serve } from "../serve.ts";

/** A device that will not close is left to its own watchdog. */
const shutdownLimitMs = 20_000;

async function serveInForeground(options: ServeOptions & { setup?: boolean }): Promise<void> {
  const backend = options.setup && localBackend(options);
  if (backend) await (await import("./setup.ts")).setUp({ backend, tests: false });
  // The handlers stay on: under `npm start`, one Ctrl-C arrives twice.
  const signalled = new Promise((resolve) => {
    for (const signal of endingSignals) process.on(signal, resolve);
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

export function serveCommand(): Command {
  const command = new Command("serve")
    .option("--port <number>", "the browser port; 0 takes a free one", portNumber("--port"), 9222)
    .option(
      "--native-port <number>",
      "the native port; 0 takes a free one",
      portNumber("--native-port"),
      9223,
    )
    .option("--host <address>", "the address to listen on; off loopback a token is required", "127.0.0.1")
    .addOption(new Option("--token [token]", "require this token, or a generated one").env("ATL_TOKEN"))
    .option("--setup", "first install what these options need, as `atl setup` does")
    .option("--grid", "answer as a Selenium Grid relay node");
  return addServeOptions(command).action(serveInForeground);
}
