import { basename } from "node:path";
import { z } from "zod";
import type { Deadline } from "../../core/deadline.ts";
import { shorten } from "../../core/screen/text.ts";
import type { LogEntry, LogQuery } from "../../native-server/device.ts";
import { BackgroundProcess } from "../mac/background-process.ts";
import { ToolFailure } from "../mac/tool.ts";
import { runnerProcessName } from "../runner/identity.ts";
import { installedApp } from "./apps.ts";
import type { DeviceTools } from "./device-tools.ts";

const messageLength = 2000;

/** XCTest logs what it types, passwords included. */
const hiddenProcesses = new Set([runnerProcessName, "testmanagerd"]);

const levelOptions: Record<LogQuery["level"], string[]> = {
  debug: ["--info", "--debug"],
  info: ["--info"],
  default: [],
  error: [],
};

const logEvent = z.object({
  eventType: z.literal("logEvent"),
  timestamp: z.string(),
  messageType: z.string(),
  eventMessage: z.string(),
  processImagePath: z.string().default(""),
  subsystem: z.string().default(""),
});

/** Gives nothing for the other kinds of event, and for the count that ends the output. */
function entryOf(json: string, query: LogQuery): LogEntry | undefined {
  try {
    const event = logEvent.parse(JSON.parse(json));
    return {
      time: event.timestamp,
      level: event.messageType.toLowerCase(),
      process: basename(event.processImagePath),
      subsystem: event.subsystem,
      message: query.redact(event.eventMessage),
    };
  } catch {
    return undefined;
  }
}

/** The caller's text is matched here, so that it never becomes part of a predicate. */
function isWanted({ process, level, message }: LogEntry, query: LogQuery): boolean {
  if (hiddenProcesses.has(process)) return false;
  if (query.level === "error" && level !== "error" && level !== "fault") return false;
  return message.toLowerCase().includes(query.text?.toLowerCase() ?? "");
}

export async function readLogs(
  tools: DeviceTools,
  query: LogQuery,
  deadline: Deadline,
): Promise<{ entries: LogEntry[]; total: number }> {
  const args = [
    "log",
    "show",
    "--style",
    "ndjson",
    "--last",
    `${query.seconds}s`,
    ...levelOptions[query.level],
  ];
  if (query.bundleId !== undefined) {
    const { executable } = await installedApp(tools, query.bundleId, deadline);
    args.push("--predicate", `process == ${JSON.stringify(executable)}`);
  }
  const entries: LogEntry[] = [];
  let total = 0;
  let complaint = "";
  deadline.check();
  // A minute of the whole system's log can be many megabytes, so only its tail is held.
  const reader = new BackgroundProcess("xcrun", tools.xcrunArguments(["spawn", ...args]), {
    onLine(line) {
      if (!line.startsWith("{")) complaint = `${complaint}\n${line}`.slice(-messageLength);
      const entry = entryOf(line, query);
      if (!entry || !isWanted(entry, query)) return;
      total += 1;
      entries.push({ ...entry, message: shorten(entry.message, messageLength) });
      if (entries.length > query.limit) entries.shift();
    },
  });
  if ((await deadline.race(reader.ended).finally(() => void reader.stop())) === 0) return { entries, total };
  await tools.checkRunning(deadline);
  throw new ToolFailure("log show", complaint);
}
