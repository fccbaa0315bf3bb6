import { Command } from "commander";
import { connect } from "../connection.ts";

export function eventsCommand(): Command {
  return new Command("events")
    .argument("[types...]", "only these, such as `navigation` and `command`")
    .action(async (types: string[]) => {
      for await (const event of await (await connect()).browser.events()) {
        if (!process.stdout.writable) return;
        if (types.length === 0 || types.includes(event.type)) console.log(JSON.stringify(event));
      }
    });
}
