import { existsSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { Command } from "commander";
import { AtlError } from "../../core/errors.ts";
import { counted, shorten } from "../../core/screen/text.ts";
import { environmentName } from "../../flows/format/variables.ts";
import { record, startOf } from "../../flows/record/record.ts";
import { Recording } from "../../flows/record/recording.ts";
import { connect } from "../connection.ts";
import { interruption } from "../interruption.ts";

interface RecordFlags {
  name?: string;
  agent?: string;
  force?: boolean;
}

async function recordFlow(file: string, { name, agent, force }: RecordFlags): Promise<void> {
  const path = resolve(file);
  if (existsSync(path) && !force) {
    throw new AtlError("already_exists", `${file} is there already.`, "Choose another name, or add --force.");
  }
  const atl = await connect();
  const recording = new Recording({
    name: name ?? basename(path, extname(path)),
    folder: dirname(path),
    start: await startOf(atl),
    agent,
    onStep: ({ method, params }) => console.log(shorten(`  ${method} ${JSON.stringify(params)}`, 200)),
    onLoss: (sentence) => console.error(sentence),
  });
  const onReady = (): void => console.log(`Recording to ${file}. Send commands to ATL, then press Ctrl-C.`);
  await record(atl, recording, { path, signal: interruption(), onReady });
  if (recording.length === 0) {
    throw new AtlError(
      "not_found",
      "No command was recorded, so no file was written.",
      "Send some while it records.",
    );
  }
  const secrets = recording.secrets.map((secret) => `${environmentName(secret)}=… `).join("");
  console.log(`Wrote ${counted(recording.length, "step")}. Replay the flow with: ${secrets}atl run ${file}`);
}

export function recordCommand(): Command {
  return new Command("record")
    .argument("<file>", "the YAML file to write")
    .option("--name <name>", "the flow's name in reports")
    .option("--agent <name>", "record only this agent's commands")
    .option("--force", "replace the file if it is there")
    .addHelpText("after", "\nExample:\n  atl record flows/sign-in.yaml")
    .action(recordFlow);
}
