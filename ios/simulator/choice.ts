import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { nearestHint } from "../../core/nearest.ts";
import { fold } from "../../core/screen/text.ts";
import type { Xcode } from "../mac/xcode.ts";
import { isAtlsOwn, isLeased, leaseExisting, leaseNew, type Lease } from "./lease.ts";
import {
  compareVersions,
  isBooted,
  isIphone,
  listIphoneModels,
  listSimulators,
  titleOf,
  type Model,
  type Simulator,
} from "./list.ts";

/** One of the user's simulators, or the model for one of ATL's own. */
export type Choice = { simulator: Simulator } | { model: Model };

function theOne(booted: Simulator[]): Simulator | undefined {
  if (booted.length <= 1) return booted[0];
  const candidates = booted.map((simulator) => `${titleOf(simulator)} ${simulator.udid}`);
  throw new AtlError(
    "ambiguous",
    `${booted.length} simulators are booted: ${candidates.join("; ")}.`,
    "Choose one with `--device UDID`, or shut the others down with `xcrun simctl shutdown UDID`.",
    { candidates },
  );
}

/** A runtime that came with a later Xcode may be beyond the selected one. */
function newestUsable<T extends Model>(models: T[], { sdkVersion }: Xcode): T | undefined {
  const major = parseInt(sdkVersion);
  const known = models.filter(({ platformVersion }) => parseInt(platformVersion) <= major);
  const upToSdk = known.find(({ platformVersion }) => compareVersions(platformVersion, sdkVersion) <= 0);
  // An Xcode's own runtime can be a minor version ahead of its SDK.
  return upToSdk && parseInt(upToSdk.platformVersion) === major ? upToSdk : (known[0] ?? models[0]);
}

function named(device: string, simulators: Simulator[], xcode: Xcode): Simulator {
  const matches = simulators.filter((simulator) =>
    [simulator.udid, simulator.name, titleOf(simulator)].some((name) => fold(name) === fold(device)),
  );
  const found = theOne(matches.filter(isBooted)) ?? newestUsable(matches, xcode);
  if (found) return found;
  const names = simulators.map(({ name }) => name);
  throw new AtlError(
    "no_device",
    `There is no iOS simulator ${JSON.stringify(device)}.`,
    `${names.length > 0 ? `${nearestHint(device, names)} ` : ""}\`atl devices\` lists them.`,
  );
}

async function usersSimulators(deadline: Deadline): Promise<Simulator[]> {
  return (await listSimulators(deadline)).filter((simulator) => !isAtlsOwn(simulator));
}

export async function newestModel(xcode: Xcode, deadline: Deadline): Promise<Model> {
  const model = newestUsable(await listIphoneModels(deadline), xcode);
  if (model) return model;
  throw new AtlError(
    "setup_failed",
    "Xcode has no iOS Simulator runtime.",
    "Run `xcodebuild -downloadPlatform iOS`, or add one in Xcode under Settings > Components.",
  );
}

/** `device` if given, else the one booted iPhone, else the newest. Beside another ATL, a new one like that ATL's. */
export async function choose(device: string | undefined, xcode: Xcode, deadline: Deadline): Promise<Choice> {
  const users = await usersSimulators(deadline);
  if (device !== undefined) return { simulator: named(device, users, xcode) };
  const iphones = users.filter(isIphone);
  const leased = await Promise.all(iphones.map(isLeased));
  const booted = theOne(iphones.filter((simulator, index) => isBooted(simulator) && !leased[index]));
  if (booted) return { simulator: booted };
  const taken = iphones[leased.indexOf(true)];
  if (taken) return { model: taken };
  const newest = newestUsable(iphones, xcode);
  return newest ? { simulator: newest } : { model: await newestModel(xcode, deadline) };
}

/** For a runner that ATL did not start: `device` if it is booted, else the one booted iPhone. */
export async function chooseBooted(
  device: string | undefined,
  xcode: Xcode,
  deadline: Deadline,
): Promise<Simulator | undefined> {
  const users = await usersSimulators(deadline);
  return theOne(
    (device === undefined ? users.filter(isIphone) : [named(device, users, xcode)]).filter(isBooted),
  );
}

export async function leaseChosen(
  device: string | undefined,
  xcode: Xcode,
  deadline: Deadline,
): Promise<Lease> {
  const choice = await choose(device, xcode, deadline);
  if ("model" in choice) return leaseNew(choice.model, "default");
  const lease = await leaseExisting(choice.simulator);
  if (lease) return lease;
  if (device === undefined) return leaseNew(choice.simulator, "default");
  throw new AtlError(
    "no_device",
    `Another ATL is driving ${titleOf(choice.simulator)}.`,
    "Stop that one, name another simulator, or leave out --device to get a new one.",
  );
}
