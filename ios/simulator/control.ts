import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type {
  InstalledApp,
  LogEntry,
  LogQuery,
  PermissionChange,
  UiSetting,
} from "../../native-server/device.ts";
import { ToolFailure } from "../mac/tool.ts";
import type { BootedSimulator } from "../phone.ts";
import * as apps from "./apps.ts";
import { notApplied, type DeviceTools } from "./device-tools.ts";
import { readLogs } from "./logs.ts";
import { clearStatusBar, overrideStatusBar, statusBar } from "./status-bar.ts";
import { Video } from "./video.ts";

/** A booted simulator, through simctl. What simctl can read back, is. */
export class Control implements BootedSimulator {
  readonly #video: Video;

  constructor(private readonly tools: DeviceTools) {
    this.#video = new Video(tools);
  }

  /** launchd gives the path to every process of the simulator, in this variable. */
  async inspectorSocket(deadline: Deadline): Promise<string> {
    const path = (await this.tools.read(["getenv", "RWI_LISTEN_SOCKET"], deadline)).trim();
    if (path.startsWith("/")) return path;
    await this.tools.checkRunning(deadline);
    throw new AtlError(
      "no_device",
      "The simulator has no Web Inspector socket.",
      `Run \`xcrun simctl shutdown ${this.tools.simulator.udid}\`, then send the command again.`,
    );
  }

  async listApps(deadline: Deadline): Promise<InstalledApp[]> {
    return (await apps.listApps(this.tools, deadline)).map(apps.summaryOf);
  }

  async install(path: string, deadline: Deadline): Promise<InstalledApp> {
    return apps.summaryOf(await apps.install(this.tools, path, deadline));
  }

  uninstall(bundleId: string, deadline: Deadline): Promise<void> {
    return apps.uninstall(this.tools, bundleId, deadline);
  }

  reset(bundleId: string, deadline: Deadline): Promise<void> {
    return apps.reset(this.tools, bundleId, deadline);
  }

  resetKeychain(deadline: Deadline): Promise<void> {
    return this.tools.change(["keychain", "reset"], deadline);
  }

  async launch(bundleId: string, deadline: Deadline): Promise<void> {
    await this.tools.change(["launch", bundleId], deadline).catch(async (error: unknown) => {
      if (error instanceof ToolFailure) await apps.installedApp(this.tools, bundleId, deadline);
      throw error;
    });
  }

  openUrl(url: string, deadline: Deadline): Promise<void> {
    return this.tools.change(["openurl", url], deadline);
  }

  clipboard(deadline: Deadline): Promise<string> {
    return this.tools.pipe(["pbpaste"], "", deadline);
  }

  async setClipboard(text: string, deadline: Deadline): Promise<void> {
    deadline.acting();
    await this.tools.pipe(["pbcopy"], text, deadline);
  }

  async setPermission({ action, service, bundleId }: PermissionChange, deadline: Deadline): Promise<void> {
    await apps.installedApp(this.tools, bundleId, deadline);
    await this.tools.change(["privacy", action, service, bundleId], deadline);
  }

  setLocation(place: { latitude: number; longitude: number } | undefined, deadline: Deadline): Promise<void> {
    if (!place) return this.tools.change(["location", "clear"], deadline);
    const point = `${place.latitude.toFixed(7)},${place.longitude.toFixed(7)}`;
    return this.tools.change(["location", "set", point], deadline);
  }

  async push(bundleId: string, payload: string, deadline: Deadline): Promise<void> {
    await apps.installedApp(this.tools, bundleId, deadline);
    deadline.acting();
    await this.tools.pipe(["push", bundleId, "-"], payload, deadline);
  }

  async addMedia(paths: string[], deadline: Deadline): Promise<void> {
    await this.tools.change(["addmedia", ...paths], deadline).catch((error: unknown) => {
      if (!(error instanceof ToolFailure)) throw error;
      throw new AtlError("bad_file", error.message, "Give photos, videos or vCard files that iOS can open.");
    });
  }

  async uiSetting(setting: UiSetting, deadline: Deadline): Promise<string> {
    return (await this.tools.read(["ui", setting], deadline)).trim().toLowerCase();
  }

  async setUiSetting(setting: UiSetting, value: string, deadline: Deadline): Promise<void> {
    await this.tools.change(["ui", setting, value], deadline);
    const now = await this.uiSetting(setting, deadline);
    if (now !== value) throw notApplied(`its ${setting.replace("_", " ")} is ${now}`);
  }

  statusBar(deadline: Deadline): Promise<string[]> {
    return statusBar(this.tools, deadline);
  }

  overrideStatusBar(overrides: Record<string, string | number>, deadline: Deadline): Promise<string[]> {
    return overrideStatusBar(this.tools, overrides, deadline);
  }

  clearStatusBar(deadline: Deadline): Promise<void> {
    return clearStatusBar(this.tools, deadline);
  }

  logs(query: LogQuery, deadline: Deadline): Promise<{ entries: LogEntry[]; total: number }> {
    return readLogs(this.tools, query, deadline);
  }

  startVideo(deadline: Deadline): Promise<void> {
    return this.#video.start(deadline);
  }

  stopVideo(save: (file: string) => Promise<unknown>, deadline: Deadline): Promise<{ bytes: number }> {
    return this.#video.stop(save, deadline);
  }

  close(): Promise<void> {
    return this.#video.discard();
  }
}
