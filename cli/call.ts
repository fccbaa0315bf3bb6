import type { CommandSpec } from "../catalog/spec.ts";
import { parseCall, type Call } from "./arguments.ts";
import { savePicture } from "./pictures.ts";
import { reportCall, type PictureSink, type Report } from "./report.ts";
import { sendCall } from "./send.ts";

async function run(call: Call, sink: PictureSink): Promise<Report> {
  if (call.spec.method === "batch") return (await import("./batch.ts")).runBatch(call, sink);
  return reportCall(call, await sendCall(call), sink);
}

function print(stream: NodeJS.WriteStream, text: string): Promise<unknown> {
  return new Promise((resolve) => stream.write(`${text}\n`, resolve));
}

/** Runs one command of a server, prints its reply and exits. */
export async function callCommand(spec: CommandSpec, words: string[]): Promise<never> {
  const { json, ...call } = await parseCall(spec, words);
  const { envelope, text, error } = await run(call, async (picture, out) =>
    json && out === undefined ? picture.whole : savePicture(picture, out),
  );
  const output = json ? JSON.stringify(envelope) : text;
  if (output) await print(process.stdout, output);
  if (error) await print(process.stderr, error);
  if (
    !envelope.success &&
    envelope.code === "bad_request" &&
    spec.positional.length > 0 &&
    !("results" in envelope)
  )
    await print(process.stderr, (await import("./help.ts")).usageLine(spec));
  // Sooner than letting Node put the connection away and wind down.
  process.exit(envelope.success ? 0 : 1);
}
