import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { split } from "shlex";
import { commands } from "../../catalog/commands.ts";
import { looseName, portNames } from "../../catalog/spec.ts";
import { flagsOf, parseCall, type Call } from "../../cli/arguments.ts";
import { asTyped } from "../../cli/batch-spec.ts";
import { specOf, splitPort } from "../../cli/catalog.ts";
import { loadTool } from "../../cli/run-tool.ts";
import { parseScript } from "../../cli/script.ts";
import { isTool } from "../../cli/tools.ts";
import type { CommandTable } from "../../core/command.ts";
import type { PortName } from "../../core/envelope.ts";
import { paramsOf, parseStrictly } from "../../core/params.ts";
import { root } from "./user.ts";

// Each check throws if what the manual shows does not fit the definitions. Nothing is run.

const helpers = readFileSync(join(root, "scripts/atl-helper.sh"), "utf8");

/** A request may be for either port, unless `on` says which. */
export function checkRequest({ method, params = {}, on }: { method: string; params?: any; on?: PortName }) {
  const table = (port: PortName): CommandTable => commands[port];
  const port = (on ? [on] : portNames).find((name) => method in table(name));
  if (!port) throw new Error(`There is no command ${method}.`);
  parseStrictly(paramsOf(table(port)[method]!, port), params, method);
  if (method === "batch") params.commands.forEach(checkRequest);
}

function checkCall({ spec: { method, port }, params }: Call) {
  if (method !== "batch") checkRequest({ method, params, on: port });
}

/** For words with placeholders or variables among them: only the command's name and its flags. */
export async function checkNames(words: string[]) {
  const [port, [name, ...rest]] = splitPort(words);
  if (!name || !/^[a-z]/.test(name)) return;
  const known = isTool(name)
    ? (await loadTool(name)).options.map(({ long }) => long!)
    : flagsOf(asTyped(await specOf(port, name))).map((field) => field.name);
  const bare = (flag: string) => looseName(flag.replace(/^--(?:no-)?|=.*/g, ""));
  for (const flag of rest.slice(0, [...rest, "--"].indexOf("--")).filter((word) => word.startsWith("--"))) {
    if (![...known, "help"].map(bare).includes(bare(flag))) throw new Error(`${name} takes no ${flag}.`);
  }
}

async function checkAtl(words: string[]) {
  const [port, [name = "--help", ...rest]] = splitPort(words);
  if (name.startsWith("-") || words.some((word) => word === "--help" || word.includes("$")))
    return checkNames(words);
  if (!isTool(name)) return checkCall(await parseCall(asTyped(await specOf(port, name)), rest));
  const tool = (await loadTool(name)).exitOverride().configureOutput({ writeErr() {} });
  await tool.action(() => {}).parseAsync(rest, { from: "user" });
}

/** The syntax of a program for the typed client, and the names of its commands. */
export async function checkProgram(code: string) {
  await transform(code, { loader: "ts" });
  for (const [, port, method] of code.matchAll(/\b(browser|native)\.(\w+)\(/g)) {
    if (!(method! in commands[port as PortName]) && !["send", "status", "events"].includes(method!))
      throw new Error(`The ${port} client has no ${method}.`);
  }
}

export function checkHelper(name: string) {
  if (!helpers.includes(`\n${name}() {`)) throw new Error(`There is no shell helper ${name}.`);
}

async function checkSimpleCommand(text: string) {
  const [program = "", ...words] = split(text.replace(/^\s*(?:(?:if|then|do|!|npx|\w+=\S*)\s+)*/, ""));
  if (program === "atl") await checkAtl(words);
  if (program.startsWith("atl_")) checkHelper(program);
  if (program === "npm" && words[0] === "start") await checkAtl(["serve", ...words.slice(2)]);
  const body = program === "curl" && words.find((word) => /^\{\s*"(?:id|method)"/.test(word));
  if (body) checkRequest(JSON.parse(body));
}

const hereDocument = /^(.*)<<-?'?(\w+)'?(.*)\n([^]*?)^\2$/gm;
const quotedOrCommentOrWord = /'[^']*'|"(?:[^"\\]|\\.)*"|(?<!\S)#.*|\d?[<>]+&? *\S+|[^]/g;

export async function checkShell(code: string) {
  for (const [, line, , , body] of code.matchAll(hereDocument))
    if (/\batl batch\b/.test(line!)) (await parseScript(body!, "browser")).forEach(checkCall);
  const simple = [""];
  const script = code.replace(hereDocument, "$1$3").replaceAll("\\\n", " ");
  for (const [token] of script.matchAll(quotedOrCommentOrWord)) {
    if (/^[\n;|&()]$/.test(token)) simple.push("");
    else if (!/^(?:#|\d?[<>])/.test(token)) simple[simple.length - 1] += token;
  }
  for (const text of simple) await checkSimpleCommand(text);
}
