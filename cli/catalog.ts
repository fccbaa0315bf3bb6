import { readFileSync } from "node:fs";
import { catalogFile, looseName, type Catalog, type CommandSpec } from "../catalog/spec.ts";
import { builtFile } from "../core/built-file.ts";
import type { PortName } from "../core/envelope.ts";
import { AtlError } from "../core/errors.ts";

const loaded: Partial<Record<PortName, Buffer>> = {};

/** The build writes these lines, so that a call loads no definitions and decodes only its own. */
function linesOf(port: PortName): Buffer {
  return (loaded[port] ??= readFileSync(builtFile(catalogFile(port))));
}

function specIn(line: string): CommandSpec {
  return JSON.parse(line.slice(line.indexOf("\t"))) as CommandSpec;
}

export function catalogOf(port: PortName): Catalog {
  const specs = linesOf(port).toString().trim().split("\n").map(specIn);
  return Object.fromEntries(specs.map((spec) => [spec.method, spec]));
}

/** A command that only the native port has needs no `native` before it. */
export function lookUp(port: PortName, method: string): CommandSpec | undefined {
  const lines = linesOf(port);
  const start = lines.indexOf(`\n${looseName(method)}\t`);
  if (start >= 0) return specIn(lines.toString("utf8", start, lines.indexOf("\n", start + 1)));
  return port === "browser" ? lookUp("native", method) : undefined;
}

/** Loaded only after a mistake. */
export async function suggest(wanted: string, candidates: Iterable<string>): Promise<string> {
  return (await import("../core/nearest.ts")).nearestHint(wanted, candidates);
}

export async function specOf(port: PortName, method: string, others: string[] = []): Promise<CommandSpec> {
  const spec = lookUp(port, method);
  if (spec) return spec;
  const hint = lookUp("browser", method)
    ? "Only the browser has it: leave out `native`."
    : await suggest(method, [...Object.keys({ ...catalogOf(port), ...catalogOf("native") }), ...others]);
  throw new AtlError("unknown_method", `There is no command ${JSON.stringify(method)}.`, hint);
}

/** Splits `[native] METHOD REST...`. */
export function splitPort(words: string[], fallback: PortName = "browser"): [PortName, string[]] {
  const [first, ...rest] = words;
  return first === "native" || first === "browser" ? [first, rest] : [fallback, words];
}
