import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Exit, serveTools, type Call, type Tool } from "./calls.ts";
import { DeviceSet } from "./device-set.ts";
import { plutil } from "./plutil.ts";
import { simctl } from "./simctl.ts";
import type { Hardware, SimulatorSpec } from "./simulator.ts";
import { buildForTesting, destinations, testWithoutBuilding } from "./xcodebuild.ts";

export { Exit, type Call } from "./calls.ts";
export type { Simulator, SimulatorSpec } from "./simulator.ts";

export interface MacOptions extends Omit<Hardware, "folder"> {
  /** The installed versions of iOS. */
  runtimes?: string[];
  simulators?: SimulatorSpec[];
}

const refusals = {
  commandLineTools: (tool: string) =>
    tool === "xcrun"
      ? new Exit(72, 'xcrun: error: unable to find utility "simctl", not a developer tool or in PATH')
      : new Exit(
          1,
          `xcode-select: error: tool '${tool}' requires Xcode, but active developer directory '/Library/Developer/CommandLineTools' is a command line tools instance`,
        ),
  licence: () => new Exit(69, "You have not agreed to the Xcode license agreements."),
};

/** A Mac with Xcode, for a process that gets its `env`. By default one iPhone is booted. */
export async function startMac({
  runtimes = ["26.2"],
  simulators = [{ name: "iPhone 17", model: "iPhone-17", ios: "26.2", booted: true }],
  ...hardware
}: MacOptions = {}) {
  const folder = await mkdtemp(join(tmpdir(), "atl-mac-"));
  const devices = new DeviceSet(runtimes, { folder, ...hardware });
  const xcode = { version: "26.2", build: "17C52", problem: undefined as keyof typeof refusals | undefined };
  const partOfXcode = (tool: Tool) => (call: Call) => {
    if (xcode.problem) throw refusals[xcode.problem](call.tool);
    return tool(call);
  };

  const tools = await serveTools(folder, {
    xcrun: partOfXcode((call) => (call.args[0] === "simctl" ? simctl(devices, call) : `${xcode.version}\n`)),
    xcodebuild: partOfXcode((call) => {
      const [action] = call.args;
      if (action === "-version") return `Xcode ${xcode.version}\nBuild version ${xcode.build}\n`;
      if (action === "-showdestinations") return destinations(xcode.version, devices);
      if (action === "build-for-testing") return buildForTesting(call, xcode.version, devices);
      if (action === "test-without-building") return testWithoutBuilding(call, devices);
      if (call.line === "xcodebuild -downloadPlatform iOS") return void runtimes.push(xcode.version);
      throw new Exit(64, `xcodebuild: error: invalid option '${action}'`);
    }),
    "xcode-select": () => "/Applications/Xcode.app/Contents/Developer\n",
    open: () => "",
    plutil,
  });
  const added = simulators.map((spec) => devices.add(spec));
  await Promise.all(added.filter(({ spec }) => spec.booted).map((simulator) => simulator.boot()));

  return {
    ...tools,
    xcode,
    runtimes,
    simulators: devices.simulators,
    /** The first of them. */
    simulator: added[0]!,
    async stop() {
      tools.close();
      await Promise.all(devices.simulators.map((simulator) => simulator.shutDown()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export type TestMac = Awaited<ReturnType<typeof startMac>>;
