#!/usr/bin/env node
import { AtlError } from "../core/errors.ts";
import { failureOf } from "../core/failure.ts";
import { asTyped } from "./batch-spec.ts";
import { callCommand } from "./call.ts";
import { specOf, splitPort } from "./catalog.ts";
import { failureText } from "./text.ts";
import { tools } from "./tools.ts";

/** After `--`, every word is an argument. */
function hasFlag(words: string[], ...flags: string[]): boolean {
  return flags.includes(words.find((word) => word === "--" || flags.includes(word)) ?? "");
}

async function main(given: string[]): Promise<void> {
  const [port, [name, ...words]] = splitPort(given[0] === "help" ? [...given.slice(1), "--help"] : given);
  if (name === "--version") return console.log((await import("../core/version.ts")).version);
  if (name === undefined || hasFlag([name], "--help", "-h"))
    return console.log((await import("./help.ts")).generalHelp(port));
  const tool = tools.get(name);
  if (tool) {
    const command = (await tool.load()).name(`atl ${name}`);
    await command.description(command.description() || tool.summary).parseAsync(words, { from: "user" });
    return;
  }
  const spec = asTyped(await specOf(port, name, [...tools.keys()]));
  if (hasFlag(words, "--help", "-h")) return console.log((await import("./help.ts")).commandHelp(spec));
  return callCommand(spec, words);
}

// A reader such as `head` may leave early; that is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const words = process.argv.slice(2);
main(words).catch((error: unknown) => {
  if (!(error instanceof AtlError)) throw error;
  const failure = failureOf(null, error);
  if (hasFlag(words, "--json")) console.log(JSON.stringify(failure));
  console.error(failureText(failure));
  process.exitCode = 1;
});
