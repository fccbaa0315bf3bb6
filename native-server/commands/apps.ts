import { z } from "zod";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode, ignoring } from "../../core/errors.ts";
import { nearestHint } from "../../core/nearest.ts";
import { actionParams } from "../../core/screen/action.ts";
import { forgetShown, showScreen } from "../../core/screen/show.ts";
import { fold } from "../../core/screen/text.ts";
import { springboardBundleId, type NativeDevice } from "../device.ts";
import type { NativeScreen } from "../screen/screen.ts";
import { defineCommand } from "./define.ts";

export const appParam = z.string().trim().min(1).max(255);

const bundleIdShape = /^[\w-]+(?:\.[\w-]+)+$/;

async function bundleIdByName(
  { simulator }: NativeDevice,
  name: string,
  deadline: Deadline,
): Promise<string> {
  if (!simulator) {
    throw new AtlError(
      "unsupported",
      `${JSON.stringify(name)} is not a bundle id, and only a simulator can list its apps by name.`,
      "Give a bundle id such as com.apple.Preferences, or `pressButton` home and `click` the app's icon.",
    );
  }
  const apps = await simulator.listApps(deadline);
  const candidates = apps.filter((app) => fold(app.name) === fold(name)).map((app) => app.bundleId);
  const [only, rival] = candidates;
  if (rival) {
    const message = `${candidates.length} apps are named ${JSON.stringify(name)}: ${candidates.join(", ")}.`;
    throw new AtlError("ambiguous", message, "Give one's bundle id.", { candidates });
  }
  if (only) return only;
  const names = apps.map((app) => app.name);
  throw new AtlError("not_found", `No app is named ${JSON.stringify(name)}.`, nearestHint(name, names));
}

async function chosenApp(
  device: NativeDevice,
  { bundleId, name }: { bundleId?: string; name?: string },
  deadline: Deadline,
): Promise<string> {
  const given = bundleId ?? name;
  if (given === undefined || (bundleId && name)) {
    throw new AtlError(
      "bad_request",
      'openApp needs "bundleId" or "name", and not both.',
      "Give one of them.",
    );
  }
  return bundleId && bundleIdShape.test(bundleId) ? bundleId : bundleIdByName(device, given, deadline);
}

function endApp(
  { foreground, watcher, device }: NativeScreen,
  bundleId: string,
  deadline: Deadline,
): Promise<boolean> {
  foreground.expectExit(bundleId);
  return watcher.disturb(() => device.runner.terminateApp(bundleId, deadline));
}

async function firstOutline(screen: NativeScreen, deadline: Deadline): Promise<string> {
  try {
    await screen.watcher.settle("", deadline);
    return await showScreen(screen, deadline);
  } catch (error) {
    // The app is open, whatever can be read of it.
    if (hasCode(error, "unreadable_screen")) return `! ${error.message}`;
    throw error;
  }
}

export const openApp = defineCommand({
  summary: "Open an app, or bring it to the front if it is running, and give its outline.",
  params: z.object({
    bundleId: appParam.optional().describe("Its bundle id, or its name on the home screen."),
    name: appParam.optional().describe("Its name, where that looks like a bundle id."),
    relaunch: z.boolean().default(false).describe("End it first if it is running."),
    arguments: z.array(z.string()).max(1000).optional().describe("Launch arguments."),
    environment: z.record(z.string(), z.string()).optional().describe("Environment variables."),
    changes: actionParams.shape.changes,
  }),
  result: z.object({
    bundleId: z.string(),
    mode: z.literal("native"),
    state: z.literal("running"),
    outline: z.string().optional(),
  }),
  positional: ["bundleId"],
  example: { bundleId: "com.apple.Preferences" },
  secret: ["environment"],
  defaultTimeout: 60,
  support: { wda: "By bundle id only.", appium: "By bundle id only." },
  async run({ port, screen, deadline }, { bundleId: id, name, relaunch, changes, ...launch }) {
    const { device, foreground, watcher } = screen;
    const bundleId = await chosenApp(device, { bundleId: id, name }, deadline);
    if (relaunch) await endApp(screen, bundleId, deadline);
    else if (
      (launch.arguments ?? launch.environment) &&
      (await device.runner.appState(bundleId, deadline)) !== "notRunning"
    ) {
      throw new AtlError(
        "bad_request",
        `${bundleId} is running, and an app takes arguments and environment only when it starts.`,
        "Add `relaunch`: the app then loses what it has not saved.",
      );
    }
    await watcher.disturb(() => device.runner.launchApp(bundleId, launch, deadline));
    foreground.expectRunning(bundleId);
    port.mode = "native";
    forgetShown(screen);
    // The runner reports no failure of XCTest's own, so a launch that came to nothing also succeeds.
    await foreground.requireAlive(bundleId, deadline);
    const outline = changes ? await firstOutline(screen, deadline) : undefined;
    return { bundleId, mode: "native" as const, state: "running" as const, outline };
  },
});

export const closeApp = defineCommand({
  summary: "End an app.",
  params: z.object({ bundleId: appParam.optional().describe("The current app by default.") }),
  result: z.object({ closed: z.boolean().describe("False if it was not running.") }),
  positional: ["bundleId"],
  async run({ port, screen, deadline }, params) {
    // A frozen app is the likeliest to be closed, and it may not say that it is in front.
    const current =
      (await screen.foreground.current(deadline).catch(ignoring("app_frozen"))) ?? screen.foreground.bundleId;
    const bundleId = params.bundleId ?? current;
    const closed =
      bundleId !== undefined &&
      bundleId !== springboardBundleId &&
      (await endApp(screen, bundleId, deadline));
    if (bundleId === current || current === springboardBundleId) port.mode = "browser";
    forgetShown(screen);
    return { closed };
  },
});
