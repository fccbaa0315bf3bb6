import { join } from "node:path";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { runTool, ToolFailure } from "./tool.ts";

export interface Xcode {
  /** Such as `26.2`. */
  version: string;
  /** Such as `17C52`. */
  build: string;
  /** The newest iOS that it builds for. */
  sdkVersion: string;
}

/** The first whose XCTest can press keys with modifiers. */
const oldestXcode = 15;

const selectXcode = "`sudo xcode-select --switch /Applications/Xcode.app`";

const knownProblems: [sign: RegExp, message: string, hint: string][] = [
  [
    /ENOENT|has not been found in PATH/,
    "Xcode is not installed.",
    "The iOS backend needs a Mac with Xcode from the App Store. Elsewhere, use `--backend webkit`, or give both --wda-url and --inspector-url.",
  ],
  [
    /requires Xcode|unable to find utility|no developer tools|invalid active developer path|cannot be located/i,
    "Xcode is not installed, or only its Command Line Tools are selected.",
    `Install Xcode from the App Store, then run ${selectXcode}.`,
  ],
  [
    /agreed to the Xcode/i,
    "Xcode's licence has not been accepted.",
    "Run `sudo xcodebuild -license accept`.",
  ],
  [
    /-runFirstLaunch|CoreSimulator is out of date/,
    "Xcode has not finished installing its components.",
    "Run `sudo xcodebuild -runFirstLaunch`.",
  ],
];

/** What is wrong with Xcode, if one of its tools' output shows that. */
export function xcodeProblem(output: string): AtlError | undefined {
  const known = knownProblems.find(([sign]) => sign.test(output));
  return known && new AtlError("setup_failed", known[1], known[2]);
}

export async function findXcode(deadline: Deadline): Promise<Xcode> {
  try {
    const about = await runTool("xcodebuild", ["-version"], deadline);
    const sdkVersion = await runTool("xcrun", ["--sdk", "iphonesimulator", "--show-sdk-version"], deadline);
    const [, version, build] = /^Xcode ([\d.]+).*\nBuild version (\w+)/m.exec(about) ?? [];
    if (!version || !build) throw new ToolFailure("xcodebuild -version", about);
    if (parseInt(version) < oldestXcode) {
      const message = `Xcode ${version} is too old: ATL needs ${oldestXcode} or later.`;
      throw new AtlError(
        "setup_failed",
        message,
        `Update Xcode from the App Store, then run ${selectXcode}.`,
      );
    }
    return { version, build, sdkVersion: sdkVersion.trim() };
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    throw (
      xcodeProblem(error.output) ??
      new AtlError("setup_failed", error.message, `Open Xcode once, then run ${selectXcode}.`)
    );
  }
}

/** Opens the app that shows booted simulators, without taking the keyboard from the terminal. */
export async function showSimulators({ version }: Xcode, deadline: Deadline): Promise<void> {
  const developer = (await runTool("xcode-select", ["--print-path"], deadline)).trim();
  const app = parseInt(version) >= 27 ? "../Applications/DeviceHub.app" : "Applications/Simulator.app";
  await runTool("open", ["-g", join(developer, app)], deadline);
}
