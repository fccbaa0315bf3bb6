import { z } from "zod";
import { nothing } from "../../../core/command.ts";
import { forgetShown } from "../../../core/screen/show.ts";
import { defineSimulatorCommand, ofApp } from "./define.ts";

/** Copying a large app onto a busy simulator takes minutes. */
const installSeconds = 300;

const app = z.object({
  bundleId: z.string(),
  name: z.string().describe("As on the home screen."),
  version: z.string().describe("Its build number."),
  system: z.boolean().describe("It comes with iOS."),
});

export const listApps = defineSimulatorCommand({
  summary: "List the installed apps.",
  params: z.object({
    system: z.boolean().default(true).describe("False leaves out those that come with iOS."),
  }),
  result: z.object({ apps: z.array(app) }),
  readOnly: true,
  queued: false,
  async run({ simulator, deadline }, { system }) {
    const apps = await simulator.listApps(deadline);
    return { apps: apps.filter((one) => system || !one.system).sort((a, b) => a.name.localeCompare(b.name)) };
  },
});

export const installApp = defineSimulatorCommand({
  summary: "Install an app, or update it and keep its data.",
  params: z.object({ path: z.string().min(1).describe("The .app folder of a build for the iOS Simulator.") }),
  result: app,
  positional: ["path"],
  example: { path: "build/Shop.app" },
  defaultTimeout: installSeconds,
  async run({ simulator, screen, files, deadline }, { path }) {
    const installed = await simulator.install(await files.existing(path), deadline);
    screen.foreground.expectExit(installed.bundleId);
    forgetShown(screen);
    return installed;
  },
});

export const uninstallApp = defineSimulatorCommand({
  summary: "Remove an app and its data.",
  params: ofApp,
  result: nothing,
  positional: ["bundleId"],
  example: { bundleId: "com.example.shop" },
  async run({ simulator, screen, deadline }, { bundleId }) {
    screen.foreground.expectExit(bundleId);
    await simulator.uninstall(bundleId, deadline);
    forgetShown(screen);
    return {};
  },
});

export const resetApp = defineSimulatorCommand({
  summary: "End an app, and erase its data and permissions.",
  params: ofApp.extend({
    keychain: z.boolean().default(false).describe("Also empty the keychain, which all apps share."),
  }),
  result: nothing,
  positional: ["bundleId"],
  example: { bundleId: "com.example.shop" },
  defaultTimeout: installSeconds,
  async run({ simulator, screen, deadline }, { bundleId, keychain }) {
    screen.foreground.expectExit(bundleId);
    await simulator.reset(bundleId, deadline);
    if (keychain) await simulator.resetKeychain(deadline);
    forgetShown(screen);
    return {};
  },
});
