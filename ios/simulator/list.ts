import { z } from "zod";
import type { Deadline } from "../../core/deadline.ts";
import { parseOutput, simctl } from "./simctl.ts";

export interface Simulator {
  udid: string;
  name: string;
  /** `Booted`, `Shutdown`, or on the way: `Creating`, `Booting`, `Shutting Down`. */
  state: string;
  /** Such as `26.2`. */
  platformVersion: string;
  runtime: string;
  deviceType: string;
}

/** What a simulator is made from. */
export type Model = Pick<Simulator, "platformVersion" | "runtime" | "deviceType">;

const deviceList = z.object({
  devices: z.record(
    z.string(),
    z.array(
      z.object({
        udid: z.string(),
        name: z.string(),
        state: z.string(),
        isAvailable: z.boolean(),
        deviceTypeIdentifier: z.string().default(""),
      }),
    ),
  ),
});

const runtimeList = z.object({
  runtimes: z.array(
    z.object({
      identifier: z.string(),
      isAvailable: z.boolean(),
      supportedDeviceTypes: z.array(z.object({ identifier: z.string() })).default([]),
    }),
  ),
});

function iosVersionOf(runtime: string): string | undefined {
  return /\.iOS-([\d-]+)$/.exec(runtime)?.[1]?.replaceAll("-", ".");
}

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

/** By iOS version, then by the model's number; the plain model comes before its Pro and Max. */
function newestFirst(a: Model, b: Model): number {
  const number = ({ deviceType }: Model): number => Number(/\.iPhone-(\d+)/.exec(deviceType)?.[1] ?? 0);
  return (
    compareVersions(b.platformVersion, a.platformVersion) ||
    number(b) - number(a) ||
    a.deviceType.length - b.deviceType.length
  );
}

export function isIphone({ deviceType }: Model): boolean {
  return deviceType.includes(".iPhone-");
}

export function isBooted({ state }: Simulator): boolean {
  return state === "Booted" || state === "Booting";
}

export function titleOf({ name, platformVersion }: Simulator): string {
  return `${name} (iOS ${platformVersion})`;
}

/** The iOS simulators that can boot, newest first. */
export async function listSimulators(deadline: Deadline): Promise<Simulator[]> {
  const { devices } = parseOutput(deviceList, await simctl(["list", "devices", "-j"], deadline), "list");
  return Object.entries(devices)
    .flatMap(([runtime, entries]) => {
      const platformVersion = iosVersionOf(runtime);
      if (!platformVersion) return [];
      return entries
        .filter(({ isAvailable }) => isAvailable)
        .map(({ udid, name, state, deviceTypeIdentifier: deviceType }) => ({
          udid,
          name,
          state,
          platformVersion,
          runtime,
          deviceType,
        }));
    })
    .sort(newestFirst);
}

export async function findSimulator(udid: string, deadline: Deadline): Promise<Simulator | undefined> {
  return (await listSimulators(deadline)).find((simulator) => simulator.udid === udid);
}

/** The iPhones that the installed runtimes can make, newest first. */
export async function listIphoneModels(deadline: Deadline): Promise<Model[]> {
  const { runtimes } = parseOutput(runtimeList, await simctl(["list", "runtimes", "-j"], deadline), "list");
  return runtimes
    .flatMap(({ identifier: runtime, isAvailable, supportedDeviceTypes }) => {
      const platformVersion = iosVersionOf(runtime);
      if (!platformVersion || !isAvailable) return [];
      return supportedDeviceTypes.map(({ identifier }) => ({
        platformVersion,
        runtime,
        deviceType: identifier,
      }));
    })
    .filter(isIphone)
    .sort(newestFirst);
}
