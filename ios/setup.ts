import { execa } from "execa";
import { check, type Check } from "../core/check.ts";
import { AtlError } from "../core/errors.ts";
import { askXcode, type Log } from "./mac/start-up.ts";
import { findXcode, type Xcode } from "./mac/xcode.ts";
import { RunnerBuild } from "./runner/build.ts";
import { choose, newestModel } from "./simulator/choice.ts";
import { listIphoneModels, titleOf } from "./simulator/list.ts";

async function chosenSimulator(device: string | undefined, xcode: Xcode): Promise<string> {
  const choice = await askXcode((deadline) => choose(device, xcode, deadline));
  if ("model" in choice) return `ATL will make one with iOS ${choice.model.platformVersion}`;
  return `${titleOf(choice.simulator)}, ${choice.simulator.state}`;
}

/** Gives the version of the runtime that a new simulator would get. */
async function usableRuntime(home: string, xcode: Xcode): Promise<string> {
  const { platformVersion } = await askXcode((deadline) => newestModel(xcode, deadline));
  if (!(await new RunnerBuild(home, xcode).lacksRuntime())) return platformVersion;
  throw new AtlError(
    "setup_failed",
    `Xcode ${xcode.version} cannot build for simulators without its own runtime, iOS ${xcode.sdkVersion}.`,
    `Run \`xcodebuild -downloadPlatform iOS -buildVersion ${xcode.sdkVersion}\`, or add it in Xcode under Settings > Components.`,
  );
}

/** For `atl doctor`. What rests on a failed check is left out. */
export async function macPrerequisites(home: string, device: string | undefined): Promise<Check[]> {
  let xcode!: Xcode;
  const probes: Record<string, () => Promise<string>> = {
    async Xcode() {
      xcode = await askXcode(findXcode);
      return `${xcode.version} (${xcode.build})`;
    },
    "iOS runtime": () => usableRuntime(home, xcode),
    Simulator: () => chosenSimulator(device, xcode),
    "XCTest runner": () => new RunnerBuild(home, xcode).describe(),
  };
  const checks: Check[] = [];
  for (const [name, probe] of Object.entries(probes)) {
    if (checks.every(({ ok }) => ok)) checks.push(await check(name, probe));
  }
  return checks;
}

/** Xcode comes without an iOS runtime, and each update needs another. All else that it may lack needs the user's password. */
export async function setUpMac(home: string, log: Log): Promise<void> {
  const xcode = await askXcode(findXcode);
  const hasAny = (await askXcode(listIphoneModels)).length > 0;
  if (hasAny && !(await new RunnerBuild(home, xcode).lacksRuntime())) return;
  log("Xcode lacks its iOS runtime, which is a download of several gigabytes.");
  log("Running: xcodebuild -downloadPlatform iOS");
  await execa("xcodebuild", ["-downloadPlatform", "iOS"], { stdio: ["ignore", 2, "inherit"], reject: false });
  await usableRuntime(home, xcode);
}
