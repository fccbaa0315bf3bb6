import { split } from "shlex";
import type { PortName } from "../core/envelope.ts";
import { AtlError, messageOf } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { parseCall, type Call } from "./arguments.ts";
import { specOf, splitPort } from "./catalog.ts";

function wordsOf(line: string): string[] {
  try {
    return split(line);
  } catch (error) {
    const hint = `Put "double quotes" around a word with an apostrophe; write a line break as $'\\n'.`;
    throw new AtlError("bad_request", `A quote is not closed (${messageOf(error)}).`, hint);
  }
}

async function parseLine(line: string, fallback: PortName): Promise<Call> {
  const [port, [method = "", ...words]] = splitPort(wordsOf(line.replace(/^atl\s+/, "")), fallback);
  return parseCall(await specOf(port, method), words);
}

/** Reads one CLI command from each line, with a shell's quoting and none of its expansions. */
export async function parseScript(text: string, port: PortName): Promise<Call[]> {
  const calls: Call[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    if (calls.length === limits.batchLength)
      throw new AtlError("too_large", `A batch has at most ${limits.batchLength} commands.`, "Split it.");
    calls.push(
      await parseLine(line.trim(), port).catch((error: unknown) => {
        if (!(error instanceof AtlError)) throw error;
        throw new AtlError(error.code, `Line ${index + 1}: ${error.message} Nothing was run.`, error.hint);
      }),
    );
  }
  if (calls.length > 0) return calls;
  throw new AtlError(
    "bad_request",
    "The batch has no commands.",
    "Give one on each line, such as `click e4`.",
  );
}
