#!/usr/bin/env node
import { AtlError } from "../core/errors.ts";
import { asTyped } from "./batch-spec.ts";
import { callCommand } from "./call.ts";
import { specOf, splitPort } from "./catalog.ts";
import { exitWith, hasFlag } from "./exit.ts";
import { isTool, tools } from "./tools.ts";

/** These may come before the command, and count as its flags. */
const leadingWords = new Map([
  ["help", "--help"],
  ["--json", "--json"],
]);

async function main(given: string[]): Promise<void> {
  const [first = "", ...others] = given;
  const leading = leadingWords.get(first);
  const [port, [name, ...rest]] = splitPort(leading ? others : given);
  const words = leading ? [leading, ...rest] : rest;
  if (name === "--version" || name === "-v") return console.log((await import("../core/version.ts")).version);
  if (name === undefined || hasFlag([name], "--help", "-h"))
    return console.log((await import("./help.ts")).generalHelp(port));
  if (name.startsWith("-"))
    throw new AtlError("bad_request", `${name} comes before the command.`, "Put flags after it.");
  if (isTool(name)) {
    const bundle = (await import(
      new URL("tools.mjs", import.meta.url).href
    )) as typeof import("./run-tool.ts");
    return bundle.runTool(name, words);
  }
  const spec = asTyped(await specOf(port, name, Object.keys(tools)));
  if (hasFlag(words, "--help", "-h")) return console.log((await import("./help.ts")).commandHelp(spec));
  return callCommand(spec, words);
}

// A reader such as `head` may leave early; that is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const words = process.argv.slice(2);
main(words).catch((error: unknown) => exitWith(error, words));
