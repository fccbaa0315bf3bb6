import { cp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { springboard } from "../wda/index.ts";
import { simctlFailure } from "./device-set.ts";
import { openStepPlist, xmlPlistValue } from "./plutil.ts";
import type { Subcommands } from "./simctl.ts";

const runnerBundleId = "com.facebook.WebDriverAgentRunner.xctrunner";

export const appSubcommands: Subcommands = {
  listapps(simulator) {
    const runner = { bundleId: runnerBundleId, name: "WebDriverAgentRunner-Runner", system: false };
    const apps = [...simulator.phone.apps.values(), ...(simulator.runner ? [runner] : [])];
    const entries = apps
      .filter(({ bundleId }) => bundleId !== springboard)
      .map(({ bundleId, name, system }) => [
        bundleId,
        {
          ApplicationType: system ? "System" : "User",
          CFBundleDisplayName: name,
          CFBundleExecutable: name.replaceAll(" ", ""),
          CFBundleIdentifier: bundleId,
          CFBundleVersion: "1",
          Path: simulator.bundleFolder(bundleId),
        },
      ]);
    return openStepPlist(Object.fromEntries(entries));
  },

  async install(simulator, [path]) {
    const info = await readFile(join(path!, "Info.plist"), "utf8");
    const bundleId = xmlPlistValue(info, "CFBundleIdentifier")!;
    if (xmlPlistValue(info, "DTPlatformName") === "iphoneos") {
      throw simctlFailure("IXUserPresentableErrorDomain", 4, "Failed to find matching arch for input file");
    }
    await cp(path!, simulator.bundleFolder(bundleId), { recursive: true });
    await simulator.phone.terminate(bundleId);
    simulator.phone.install({
      bundleId,
      name: xmlPlistValue(info, "CFBundleName") ?? bundleId,
      views: () => [],
    });
  },

  // It succeeds for an app that is not there.
  async uninstall(simulator, [bundleId]) {
    if (simulator.phone.apps.get(bundleId!)?.system) {
      throw simctlFailure("IXErrorDomain", 22, "Uninstall prohibited.");
    }
    await simulator.phone.uninstall(bundleId!);
    await rm(simulator.bundleFolder(bundleId!), { recursive: true, force: true });
  },

  async launch({ phone }, [bundleId, ...words]) {
    if (!phone.apps.has(bundleId!)) {
      const message = `Simulator device failed to launch ${bundleId}.`;
      throw simctlFailure("FBSOpenApplicationServiceErrorDomain", 4, message);
    }
    await phone.launch(bundleId!, { arguments: words });
    return `${bundleId}: 4242\n`;
  },

  async terminate(simulator, [bundleId]) {
    if (bundleId === runnerBundleId && simulator.runner) return simulator.endRunner();
    if (await simulator.phone.terminate(bundleId!)) return;
    const message = `Simulator device failed to terminate ${bundleId}.\nfound nothing to terminate`;
    throw simctlFailure("NSPOSIXErrorDomain", 3, message);
  },

  async openurl({ phone }, [url]) {
    if (![...phone.apps.values()].some(({ schemes }) => schemes?.includes(url!.split(":")[0]!))) {
      throw simctlFailure(
        "LSApplicationWorkspaceErrorDomain",
        115,
        `Simulator device failed to open ${url}.`,
      );
    }
    await phone.openUrl(url!);
  },
};
