import type { CommandSpec } from "../catalog/spec.ts";
import { parseCall, type Call } from "./arguments.ts";
import { savePicture } from "./pictures.ts";
import { reportCall, type PictureSink, type Report } from "./report.ts";
import { sendCall } from "./send.ts";

async function run(call: Call, sink: PictureSink): Promise<Report> {
  if (call.spec.method === "batch") return (await import("./batch.ts")).runBatch(call, sink);
  return reportCall(call, await sendCall(call), sink);
}

/** Runs one command of a server, and prints its reply. */
export async function callCommand(spec: CommandSpec, words: string[]): Promise<void> {
  const { json, ...call } = await parseCall(spec, words);
  const { envelope, text, error } = await run(call, async (picture, out) =>
    json && out === undefined ? picture.whole : savePicture(picture, out),
  );
  const output = json ? JSON.stringify(envelope) : text;
  if (output) process.stdout.write(`${output}\n`);
  if (error) process.stderr.write(`${error}\n`);
  if (!envelope.success) process.exitCode = 1;
}
