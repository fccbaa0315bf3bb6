import type { Deadline } from "../core/deadline.ts";

export interface InstalledApp {
  bundleId: string;
  /** As on the home screen. */
  name: string;
  version: string;
  /** It comes with iOS. */
  system: boolean;
}

/** The services of `simctl privacy`. */
export const privacyServices = [
  "all",
  "calendar",
  "contacts",
  "contacts-limited",
  "location",
  "location-always",
  "media-library",
  "microphone",
  "motion",
  "photos",
  "photos-add",
  "reminders",
  "siri",
] as const;

export const textSizes = [
  "extra-small",
  "small",
  "medium",
  "large",
  "extra-large",
  "extra-extra-large",
  "extra-extra-extra-large",
  "accessibility-medium",
  "accessibility-large",
  "accessibility-extra-large",
  "accessibility-extra-extra-large",
  "accessibility-extra-extra-extra-large",
] as const;

export interface PermissionChange {
  action: "grant" | "revoke" | "reset";
  service: (typeof privacyServices)[number];
  bundleId: string;
}

/** The settings of `simctl ui`. */
export type UiSetting = "appearance" | "content_size" | "increase_contrast";

export const logLevels = ["debug", "info", "default", "error"] as const;

export interface LogQuery {
  /** How far back to look. */
  seconds: number;
  /** Only this app's own process. */
  bundleId?: string;
  /** Only messages that contain this, ignoring case. */
  text?: string;
  level: (typeof logLevels)[number];
  /** The newest ones are kept. */
  limit: number;
  /** Applied before a message is matched or cut. */
  redact(message: string): string;
}

export interface LogEntry {
  time: string;
  level: string;
  process: string;
  subsystem: string;
  message: string;
}

/**
 * What only the simulator's own tools can do. A bundle id that is not installed is `not_found`,
 * and a simulator that was shut down is `device_lost`. Paths are absolute.
 */
export interface SimulatorControl {
  listApps(deadline: Deadline): Promise<InstalledApp[]>;
  /** Gives the app as the simulator lists it afterwards. */
  install(path: string, deadline: Deadline): Promise<InstalledApp>;
  uninstall(bundleId: string, deadline: Deadline): Promise<void>;
  /** Back to its state when first installed. */
  reset(bundleId: string, deadline: Deadline): Promise<void>;
  resetKeychain(deadline: Deadline): Promise<void>;
  /** A running app is only brought to the front. */
  launch(bundleId: string, deadline: Deadline): Promise<void>;
  openUrl(url: string, deadline: Deadline): Promise<void>;

  clipboard(deadline: Deadline): Promise<string>;
  setClipboard(text: string, deadline: Deadline): Promise<void>;
  setPermission(change: PermissionChange, deadline: Deadline): Promise<void>;
  /** `undefined` ends the simulated location. */
  setLocation(place: { latitude: number; longitude: number } | undefined, deadline: Deadline): Promise<void>;
  /** `payload` is JSON. */
  push(bundleId: string, payload: string, deadline: Deadline): Promise<void>;
  addMedia(paths: string[], deadline: Deadline): Promise<void>;
  uiSetting(setting: UiSetting, deadline: Deadline): Promise<string>;
  setUiSetting(setting: UiSetting, value: string, deadline: Deadline): Promise<void>;
  /** The overrides in force, as lines of simctl's own text. */
  statusBar(deadline: Deadline): Promise<string[]>;
  /** By simctl's option names. Gives the overrides then in force. */
  overrideStatusBar(overrides: Record<string, string | number>, deadline: Deadline): Promise<string[]>;
  clearStatusBar(deadline: Deadline): Promise<void>;
  logs(query: LogQuery, deadline: Deadline): Promise<{ entries: LogEntry[]; total: number }>;
  startVideo(deadline: Deadline): Promise<void>;
  /** Ends the recording. Its file is there only until `save` has succeeded. */
  stopVideo(save: (file: string) => Promise<unknown>, deadline: Deadline): Promise<{ bytes: number }>;
}
