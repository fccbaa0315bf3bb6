import { AtlError } from "../core/errors.ts";
import { Files } from "../core/files.ts";
import { limits } from "../core/limits.ts";
import { atlHome } from "../core/server-record.ts";
import { textUpTo } from "../core/streams.ts";
import type { Call } from "./arguments.ts";
import { reportBatch, type PictureSink, type Report } from "./report.ts";
import { parseScript } from "./script.ts";
import { sendBatch } from "./send.ts";

async function readInput(): Promise<string> {
  if (process.stdin.isTTY)
    throw new AtlError("bad_request", "batch needs commands.", "Name a file, or pipe them in.");
  return textUpTo(
    process.stdin,
    limits.bodyBytes,
    () => new AtlError("too_large", `The batch is over ${limits.bodyBytes} bytes.`, "Split it."),
  );
}

export async function runBatch({ spec: { port }, params: given }: Call, sink: PictureSink): Promise<Report> {
  const { file = "-", quiet = false, ...params } = given as { file?: string; quiet?: boolean };
  const text = await (file === "-" ? readInput() : new Files(atlHome(), { confined: false }).readText(file));
  const batch = { port, calls: await parseScript(text, port), params, quiet };
  return reportBatch(batch, await sendBatch(batch), sink);
}
