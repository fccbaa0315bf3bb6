import { execa } from "execa";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { shorten, tidy } from "../../core/screen/text.ts";

/** One of Apple's commands failed. `output` has its own words, for callers that can explain them. */
export class ToolFailure extends AtlError {
  constructor(
    tool: string,
    readonly output: string,
  ) {
    super("device_error", `${tool} failed: ${shorten(tidy(output), 600)}`, "`atl doctor` checks the set-up.");
  }
}

/** Apple's tools read and write text in the encoding of the locale, and a server may have none. */
const utf8Locale = { LC_ALL: "en_US.UTF-8" };

/** Gives a command's output. It is ended if the deadline passes. */
export async function runTool(tool: string, args: string[], deadline: Deadline, input = ""): Promise<string> {
  deadline.check();
  const { failed, stdout, stderr, shortMessage } = await execa(tool, args, {
    input,
    env: utf8Locale,
    cancelSignal: deadline.signal,
    reject: false,
    stripFinalNewline: false,
  });
  if (!failed) return stdout;
  deadline.check();
  throw new ToolFailure(tool, stderr || stdout || String(shortMessage));
}

/** Reads a property list of any format. */
export async function plistAsJson(plist: string, deadline: Deadline): Promise<string> {
  return runTool("plutil", ["-convert", "json", "-o", "-", "-"], deadline, plist);
}
