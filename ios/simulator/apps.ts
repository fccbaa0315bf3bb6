import { cp, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, messageOf } from "../../core/errors.ts";
import { nearestHint } from "../../core/nearest.ts";
import type { InstalledApp } from "../../native-server/device.ts";
import { makeScratch } from "../mac/scratch.ts";
import { plistAsJson, runTool, ToolFailure } from "../mac/tool.ts";
import { runnerBundleId } from "../runner/identity.ts";
import { notApplied, type DeviceTools } from "./device-tools.ts";
import { parseOutput } from "./simctl.ts";

const appList = z.record(
  z.string(),
  z.object({
    ApplicationType: z.string(),
    CFBundleDisplayName: z.string().optional(),
    CFBundleName: z.string().optional(),
    CFBundleExecutable: z.string().default(""),
    CFBundleVersion: z.coerce.string().default(""),
    Path: z.string().default(""),
  }),
);

export interface App extends InstalledApp {
  executable: string;
  path: string;
}

export function summaryOf({ bundleId, name, version, system }: App): InstalledApp {
  return { bundleId, name, version, system };
}

/** ATL's runner is left out, so no command can remove it. */
export async function listApps(tools: DeviceTools, deadline: Deadline): Promise<App[]> {
  const json = await plistAsJson(await tools.read(["listapps"], deadline), deadline);
  return Object.entries(parseOutput(appList, json, "listapps"))
    .filter(([bundleId]) => bundleId !== runnerBundleId)
    .map(([bundleId, app]) => ({
      bundleId,
      name: app.CFBundleDisplayName || app.CFBundleName || bundleId,
      version: app.CFBundleVersion,
      system: app.ApplicationType !== "User",
      executable: app.CFBundleExecutable,
      path: app.Path,
    }));
}

/** Several subcommands succeed for an app that is not there, so they ask this first. */
export async function installedApp(tools: DeviceTools, bundleId: string, deadline: Deadline): Promise<App> {
  const apps = await listApps(tools, deadline);
  const app = apps.find((candidate) => candidate.bundleId === bundleId);
  if (app) return app;
  const ids = apps.map((candidate) => candidate.bundleId);
  throw new AtlError(
    "not_found",
    `No app with the bundle id ${JSON.stringify(bundleId)} is installed.`,
    `${nearestHint(bundleId, ids)} \`listApps\` shows them all.`,
  );
}

async function bundleIdAt(path: string, deadline: Deadline): Promise<string> {
  const info = join(path, "Info.plist");
  try {
    await stat(info);
    const args = ["-extract", "CFBundleIdentifier", "raw", "-o", "-", info];
    return (await runTool("plutil", args, deadline)).trim();
  } catch {
    deadline.check();
    throw new AtlError(
      "bad_file",
      `${path} is not an app: it has no Info.plist with a bundle id.`,
      "Give the .app folder of a build for the iOS Simulator. An .ipa is built for real iPhones.",
    );
  }
}

export async function install(tools: DeviceTools, path: string, deadline: Deadline): Promise<App> {
  const bundleId = await bundleIdAt(path, deadline);
  await tools.change(["install", path], deadline).catch((error: unknown) => {
    if (!(error instanceof ToolFailure)) throw error;
    const hint =
      "Build it for the iOS Simulator (`-sdk iphonesimulator`) and for this iOS version or an earlier one.";
    throw new AtlError("device_error", error.message, hint);
  });
  return installedApp(tools, bundleId, deadline);
}

async function removableApp(tools: DeviceTools, bundleId: string, deadline: Deadline): Promise<App> {
  const app = await installedApp(tools, bundleId, deadline);
  if (!app.system) return app;
  throw new AtlError(
    "unsupported",
    `${app.name} is part of iOS, so it can be neither removed nor reset.`,
    "`createSession` on the browser port gives a fresh simulator.",
  );
}

export async function uninstall(tools: DeviceTools, bundleId: string, deadline: Deadline): Promise<void> {
  await removableApp(tools, bundleId, deadline);
  await tools.change(["uninstall", bundleId], deadline);
  const left = await listApps(tools, deadline);
  if (left.some((app) => app.bundleId === bundleId))
    throw notApplied("the app is still installed", "Try again.");
}

/** Installs it afresh. Emptying its container would not do: iOS keeps an app's defaults in memory. */
export async function reset(tools: DeviceTools, bundleId: string, deadline: Deadline): Promise<void> {
  const { path } = await removableApp(tools, bundleId, deadline);
  const scratch = await makeScratch();
  const copy = join(scratch.path, basename(path));
  try {
    await cp(path, copy, { recursive: true, verbatimSymlinks: true }).catch((error: unknown) => {
      throw new AtlError(
        "file_error",
        `Could not copy the app: ${messageOf(error)}.`,
        "Check the free space.",
      );
    });
    await tools.change(["uninstall", bundleId], deadline);
    await install(tools, copy, deadline).catch((error: AtlError) => {
      const message = `The app was removed but not put back. ${error.message}`;
      throw new AtlError(error.code, message, "Install it again with `installApp`.");
    });
    await tools.change(["privacy", "reset", "all", bundleId], deadline);
  } finally {
    await scratch.remove();
  }
}
