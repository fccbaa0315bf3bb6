import { Command } from "commander";
import { describeSimulators, type SimulatorSummary } from "../../ios/devices.ts";

function table(devices: SimulatorSummary[]): string {
  const width = Math.max(...devices.map(({ title }) => title.length));
  const rows = devices.map(({ title, udid, state, isDefault, inUse, madeByAtl }) => {
    const notes = [state, isDefault && "the default", inUse && "in use by ATL", madeByAtl && "made by ATL"];
    return `${title.padEnd(width)}  ${udid}  ${notes.filter(Boolean).join(", ")}`;
  });
  return rows.join("\n") || "There is no iOS simulator. `atl serve` makes one for as long as it runs.";
}

export function devicesCommand(): Command {
  return new Command("devices")
    .option("--json", "print the list as JSON", false)
    .action(async ({ json }: { json: boolean }) => {
      const devices = await describeSimulators();
      console.log(json ? JSON.stringify({ devices }) : table(devices));
    });
}
