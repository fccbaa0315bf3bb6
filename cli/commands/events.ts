import { Command } from "commander";
import { connect } from "../connection.ts";

export function eventsCommand(): Command {
  return new Command("events")
    .argument("[types...]", "only these, such as `navigation` and `command`")
    .action(async (types: string[]) => {
      const events = await (await connect()).browser.events();
      process.stdout.on("error", () => events.close());
      for await (const event of events) {
        if (types.length === 0 || types.includes(event.type)) console.log(JSON.stringify(event));
      }
    });
}
