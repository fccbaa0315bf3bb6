import { execa } from "execa";
import { check, type Check } from "../core/check.ts";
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

/** For `atl doctor`. What rests on a failed check is left out. */
export async function macPrerequisites(home: string, device: string | undefined): Promise<Check[]> {
  let xcode!: Xcode;
  const probes: Record<string, () => Promise<string>> = {
    async Xcode() {
      xcode = await askXcode(findXcode);
      return `${xcode.version} (${xcode.build})`;
    },
    "iOS runtime": async () => (await askXcode((deadline) => newestModel(xcode, deadline))).platformVersion,
    Simulator: () => chosenSimulator(device, xcode),
    "XCTest runner": () => new RunnerBuild(home, xcode).describe(),
  };
  const checks: Check[] = [];
  for (const [name, probe] of Object.entries(probes)) {
    if (checks.every(({ ok }) => ok)) checks.push(await check(name, probe));
  }
  return checks;
}

/** Xcode comes without an iOS runtime. All else that it may lack needs the user's password. */
export async function setUpMac(log: Log): Promise<void> {
  const xcode = await askXcode(findXcode);
  if ((await askXcode(listIphoneModels)).length > 0) return;
  log("Xcode has no iOS runtime, which is a download of several gigabytes.");
  log("Running: xcodebuild -downloadPlatform iOS");
  await execa("xcodebuild", ["-downloadPlatform", "iOS"], { stdio: ["ignore", 2, "inherit"], reject: false });
  await askXcode((deadline) => newestModel(xcode, deadline));
}
