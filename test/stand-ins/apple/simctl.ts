import { writeFile } from "node:fs/promises";
import { Exit, type Call } from "./calls.ts";
import { simctlFailure, wrongState, type DeviceSet } from "./device-set.ts";
import { appSubcommands } from "./simctl-apps.ts";
import type { Simulator } from "./simulator.ts";

/** Those that need a booted simulator. `args` are the words after its UDID. */
export type Subcommands = Record<
  string,
  (simulator: Simulator, args: string[], call: Call) => string | void | Promise<string | void>
>;

const usage = (subcommand: string) => new Exit(117, `Usage: simctl ${subcommand} <device> ...`);

const statusBarLines: Record<string, (value: string) => string> = {
  time: (value) => `Time: ${value} `,
  dataNetwork: () => "DataNetworkType: 11",
  wifiMode: () => "WiFi Mode: 3",
  wifiBars: (value) => `WiFi Mode: 3, WiFi Bars: ${value}`,
  cellularMode: () => "Cell Mode: 3",
  cellularBars: (value) => `Cell Mode: 3, Cell Bars: ${value}`,
  operatorName: (value) => `Operator Name: ${value}`,
  batteryState: () => "Battery State: 2",
  batteryLevel: (value) => `Battery State: 2, Battery Level: ${value}, Not Charging: 0`,
};

function logShow({ log }: Simulator, call: Call) {
  const only = /^process == (".*")$/.exec(call.option("--predicate") ?? "")?.[1];
  const shown = (level: string) =>
    !/Info|Debug/.test(level) || call.args.includes(`--${level.toLowerCase()}`);
  const events = log
    .filter(({ process }) => !only || process === JSON.parse(only))
    .filter(
      ({ level = "Default", secondsAgo = 0 }) =>
        shown(level) && secondsAgo < parseInt(call.option("--last")!),
    )
    .map(({ process, message, level = "Default" }) => ({
      eventType: "logEvent",
      timestamp: "2026-01-05 09:41:00.000000+0000",
      messageType: level,
      eventMessage: message,
      processImagePath: `/Applications/${process}.app/${process}`,
      subsystem: "",
    }));
  call.warn("getpwuid_r did not find a match for uid 501\n");
  const lines = [{ eventType: "timesyncEvent" }, ...events, { count: events.length, finished: 1 }];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

const subcommands: Subcommands = {
  ...appSubcommands,
  getenv: ({ inspectorSocket }, [name]) => (name === "RWI_LISTEN_SOCKET" ? `${inspectorSocket}\n` : ""),
  keychain: ({ keychain }, [action]) =>
    action === "reset" ? keychain.clear() : Promise.reject(usage("keychain")),
  pbpaste: ({ phone }) => phone.clipboard,
  pbcopy: async ({ phone }, _, call) => void (phone.clipboard = await call.input()),

  // This and `push` succeed for an app that is not there.
  privacy({ permissions }, [action, service, bundleId]) {
    if (!bundleId) throw usage("privacy");
    const granted = (permissions[bundleId] ??= {});
    if (action !== "reset") granted[service!] = action!;
    else if (service === "all") delete permissions[bundleId];
    else delete granted[service!];
  },

  async push({ pushes }, [bundleId], call) {
    const json = await call.input();
    const payload = JSON.parse(json);
    if (!payload.aps || Buffer.byteLength(json) > 4096) {
      throw simctlFailure("NSPOSIXErrorDomain", 22, "Invalid push notification payload");
    }
    pushes.push({ bundleId: bundleId!, payload });
    return `Notification sent to '${bundleId}'\n`;
  },

  location(simulator, [action, point]) {
    if (action === "set" && !/^-?[\d.]+,-?[\d.]+$/.test(point!)) throw usage("location");
    simulator.location = point;
  },

  addmedia({ media }, paths) {
    const odd = paths.find((path) => !/\.(png|jpe?g|gif|heic|mp4|mov|vcf)$/i.test(path));
    if (odd)
      throw simctlFailure("com.apple.CoreSimulator.LaunchdSimError", 133, `${odd}: File type unsupported.`);
    media.push(...paths);
  },

  ui({ ui }, [setting, value]) {
    if (!ui[setting!]) throw usage("ui");
    if (value === undefined) return `${ui[setting!]}\n`;
    ui[setting!] = value;
    return "";
  },

  status_bar(simulator, [action, ...words]) {
    if (action === "clear") simulator.statusBar = {};
    for (let at = 0; at < words.length; at += 2) {
      const name = words[at]!.slice(2);
      if (!statusBarLines[name]) throw usage("status_bar");
      simulator.statusBar[name] = words[at + 1]!;
    }
    const lines = Object.entries(simulator.statusBar).map(([name, value]) => statusBarLines[name]!(value));
    return action === "list"
      ? ["Current Status Bar Overrides:", "=".repeat(29), ...lines, ""].join("\n")
      : "";
  },

  spawn(simulator, [program, action], call) {
    if (program !== "log" || action !== "show") throw simctlFailure("NSPOSIXErrorDomain", 2, "No such file");
    return logShow(simulator, call);
  },

  // The file stays empty unless SIGINT ends the recording.
  async io(simulator, [action, ...words], call) {
    if (action !== "recordVideo") throw usage("io");
    if (simulator.recording)
      throw simctlFailure("NSPOSIXErrorDomain", 16, "Host recording is already in progress");
    simulator.recording = true;
    try {
      await writeFile(words.at(-1)!, "");
      const interrupted = call.interrupted();
      call.warn("Recording started\n");
      await interrupted;
      await writeFile(words.at(-1)!, "\0\0\0\u0010ftypmp42\0\0\0\0");
    } finally {
      simulator.recording = false;
    }
  },
};

export function simctl(devices: DeviceSet, call: Call) {
  const [name = "", ...args] = call.args.slice(1);
  if (devices.subcommands[name]) return devices.subcommands[name](...args);
  if (!subcommands[name]) throw new Exit(1, `Unrecognized subcommand: ${name}`);
  const simulator = devices.find(args[0]);
  if (simulator.state !== "Booted") throw wrongState("lookup", simulator);
  return subcommands[name](simulator, args.slice(1), call);
}
