import type { Deadline } from "../../core/deadline.ts";
import { notApplied, type DeviceTools } from "./device-tools.ts";

/** The overrides that simctl lists as they were given. It lists the others as codes, and rewrites times. */
const listedAs: Record<string, RegExp> = {
  wifiBars: /WiFi Bars: (\d+)/,
  cellularBars: /Cell Bars: (\d+)/,
  batteryLevel: /Battery Level: (\d+)/,
  operatorName: /^Operator Name: ?(.*)$/m,
};

export async function statusBar(tools: DeviceTools, deadline: Deadline): Promise<string[]> {
  const listing = await tools.read(["status_bar", "list"], deadline);
  return listing
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !/^(Current Status Bar Overrides:|=*)$/.test(line));
}

export async function overrideStatusBar(
  tools: DeviceTools,
  overrides: Record<string, string | number>,
  deadline: Deadline,
): Promise<string[]> {
  const entries = Object.entries(overrides).map(([name, value]) => [name, String(value)] as const);
  const options = entries.flatMap(([name, value]) => [`--${name}`, value]);
  await tools.change(["status_bar", "override", ...options], deadline);
  const lines = await statusBar(tools, deadline);
  if (lines.length === 0) throw notApplied("it lists no override");
  for (const [name, value] of entries) {
    const listed = listedAs[name]?.exec(lines.join("\n"))?.[1];
    if (listed !== undefined && listed !== value.trim()) throw notApplied(`${name} is ${listed}`);
  }
  return lines;
}

export async function clearStatusBar(tools: DeviceTools, deadline: Deadline): Promise<void> {
  await tools.change(["status_bar", "clear"], deadline);
  if ((await statusBar(tools, deadline)).length > 0) throw notApplied("it still lists overrides");
}
