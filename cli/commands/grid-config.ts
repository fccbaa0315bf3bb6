import { Command } from "commander";
import { endpointsOf } from "../../client/address.ts";
import { limits } from "../../core/limits.ts";
import { nodeConfig, type NodeOptions } from "../../grid/node-config.ts";
import { httpUrl, pairs, wholeNumber } from "../option-readers.ts";

type GridConfigFlags = Omit<NodeOptions, "labels"> & { label?: Record<string, string> };

export function gridConfigCommand(): Command {
  return new Command("grid-config")
    .option(
      "--url <url>",
      "the browser port of `atl serve --grid`",
      httpUrl("--url"),
      endpointsOf().browser.url,
    )
    .option("--hub <url>", "the hub to register with", httpUrl("--hub"))
    .option("--host <address>", "the address at which the hub reaches this node")
    .option("--port <number>", "the node's own port", wholeNumber("--port", 1, 65535), 5555)
    .option("--slots <number>", "devices at a time", wholeNumber("--slots", 1, limits.sessions - 1), 1)
    .option("--label <name=value>", "what `atl run --label` can ask for; repeatable", pairs("--label"))
    .addHelpText("after", "\nExample:\n  atl grid-config --hub http://hub.test:4444 --slots 4 > node.toml")
    .action(({ label = {}, ...flags }: GridConfigFlags) =>
      console.log(nodeConfig({ ...flags, labels: label })),
    );
}
