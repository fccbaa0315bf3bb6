import { constants } from "node:os";
import { Command, Option } from "commander";
import { createClient } from "../../client/index.ts";
import { AtlError } from "../../core/errors.ts";
import { Files } from "../../core/files.ts";
import { limits } from "../../core/limits.ts";
import { counted } from "../../core/screen/text.ts";
import { atlHome } from "../../core/server-record.ts";
import { CleanDevices } from "../../flows/clean-devices.ts";
import { sendingTo, type DeviceSource } from "../../flows/device.ts";
import { findFlows, shardOf, type Shard } from "../../flows/find-flows.ts";
import { loadFlows } from "../../flows/format/load.ts";
import { Progress } from "../../flows/reports/progress.ts";
import { prepareFolder, removeReports, writeReports } from "../../flows/reports/write.ts";
import { countOf } from "../../flows/results.ts";
import { runSuite } from "../../flows/run-suite.ts";
import { gridDevices } from "../../grid/devices.ts";
import { answers } from "../background.ts";
import { interruption } from "../interruption.ts";
import { locate } from "../locate.ts";
import { httpUrl, pairs, shard, wholeNumber } from "../option-readers.ts";
import { addServeOptions, type ServeOptions } from "../serve-options.ts";
import { serve } from "../serve.ts";

interface RunFlags extends Omit<ServeOptions, "grid"> {
  var?: Record<string, string>;
  retries: number;
  workers: number;
  shard?: Shard;
  out: string;
  check?: boolean;
  verbose?: boolean;
  grid?: string;
  label?: Record<string, string>;
}

interface Devices {
  devices: DeviceSource;
  close?(): Promise<void>;
}

const examples = `
Options from --backend on are those of \`atl serve\`. Any of them makes the run start an ATL of its own.

Examples:
  atl run flows/
  ATL_VAR_PASSWORD=… atl run sign-in.yaml --var site=http://localhost:3000
  atl run flows/ --workers 4 --retries 1 --shard 1/2`;

function refuse(message: string): never {
  throw new AtlError("bad_request", message, "See `atl run --help`.");
}

function serveFlagGiven(command: Command): string | undefined {
  const given = (option: Option): boolean => command.getOptionValueSource(option.attributeName()) === "cli";
  return addServeOptions(new Command()).options.find(given)?.long;
}

/** Grid's devices, or those of the running ATL, or else those of one that lasts for this run. */
async function openDevices(flags: RunFlags, wantsOwn: boolean): Promise<Devices> {
  if (flags.grid) return { devices: gridDevices(flags.grid, flags.label ?? {}) };
  const located = wantsOwn ? undefined : locate();
  if (located && (!located.localPort || (await answers(located.browser)))) {
    return { devices: new CleanDevices(sendingTo(createClient(located.options))) };
  }
  const servers = await serve({ ...flags, port: 0, nativePort: 0, host: "127.0.0.1", grid: false });
  const atl = createClient({ url: servers.url, nativeUrl: servers.nativeUrl });
  return { devices: new CleanDevices(sendingTo(atl)), close: () => servers.close() };
}

async function runFlows(paths: string[], flags: RunFlags, command: Command): Promise<void> {
  const serveFlag = serveFlagGiven(command);
  if (flags.grid) httpUrl("--grid")(flags.grid);
  if (flags.grid && serveFlag) refuse(`With --grid, give ${serveFlag} to \`atl serve\` on the nodes.`);
  if (!flags.grid && flags.label) refuse("--label chooses among the nodes of a --grid.");
  if (!flags.grid && flags.workers >= limits.sessions) {
    refuse(`One ATL takes at most ${limits.sessions - 1} workers. For more, use --shard or --grid.`);
  }
  if (!flags.check) await removeReports(flags.out);
  const localFiles = !flags.grid && (serveFlag !== undefined || locate().localPort !== undefined);
  const all = await loadFlows(await findFlows(paths), {
    vars: new Map(Object.entries(flags.var ?? {})),
    env: process.env,
    files: new Files(atlHome(), { confined: false }),
    localFiles,
  });
  if (flags.check) return console.log(`No mistakes in ${counted(all.length, "flow")}.`);

  await prepareFolder(flags.out);
  const flows = flags.shard ? shardOf(all, flags.shard) : all;
  const signal = interruption();
  const progress = new Progress(process.stdout, flows.length, flags.verbose ?? false);
  const source = await openDevices(flags, serveFlag !== undefined);
  try {
    const { workers, retries } = flags;
    const suite = await runSuite(flows, {
      devices: source.devices,
      localFiles,
      signal,
      workers,
      retries,
      listener: progress,
    });
    progress.finish(suite, await writeReports(suite, flags.out));
    if (countOf(suite, "failed") > 0) process.exitCode = 1;
    if (signal.aborted) process.exitCode = 128 + constants.signals.SIGINT;
  } finally {
    await source.close?.();
  }
}

export function runCommand(): Command {
  const command = new Command("run")
    .argument("<files...>", "flow files, or folders of them")
    .option("--var <name=value>", "a variable; repeatable. ATL_VAR_NAME sets one too", pairs("--var"))
    .option("--retries <number>", "further tries for a flow that fails", wholeNumber("--retries", 0, 20), 0)
    .option(
      "--workers <number>",
      "flows at a time, each on its own device",
      wholeNumber("--workers", 1, 1000),
      1,
    )
    .option("--shard <i/n>", "run the i-th of n parts of the flows", shard)
    .option("--out <folder>", "where junit.xml and report.html go", "atl-report")
    .option("--check", "look for mistakes, and run nothing")
    .option("--verbose", "print each step")
    .addOption(new Option("--grid <url>", "get devices from a Selenium Grid").env("ATL_GRID_URL"))
    .option("--label <name=value>", "use only Grid nodes with this label; repeatable", pairs("--label"));
  return addServeOptions(command).addHelpText("after", examples).action(runFlows);
}
