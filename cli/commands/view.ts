import { Command } from "commander";
import { startViewer } from "../../viewer/server.ts";
import { connect } from "../connection.ts";
import { keyedEndpoint, locate } from "../locate.ts";
import { portNumber } from "../option-readers.ts";

export function viewCommand(): Command {
  return new Command("view")
    .description("Watch the screen in your browser, touch it, answer questions and press stop.")
    .option("--port <number>", "the viewer's own port; a free one by default", portNumber("--port"), 0)
    .action(async ({ port }: { port: number }) => {
      await connect();
      const located = locate();
      const link = await startViewer({ browser: keyedEndpoint(located), native: located.native }, port);
      console.log(`Open ${link}\nThe link holds the key: keep it to yourself. Ctrl-C closes the viewer.`);
    });
}
