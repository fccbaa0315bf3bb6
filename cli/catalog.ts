import { readFileSync } from "node:fs";
import { catalogFile, type Catalog, type CommandSpec } from "../catalog/spec.ts";
import { builtFile } from "../core/built-file.ts";
import type { PortName } from "../core/envelope.ts";
import { AtlError } from "../core/errors.ts";

const loaded: Partial<Record<PortName, Catalog>> = {};

/** The build writes these files, so that a call does not pay for loading the definitions. */
export function catalogOf(port: PortName): Catalog {
  return (loaded[port] ??= JSON.parse(readFileSync(builtFile(catalogFile(port)), "utf8")) as Catalog);
}

/** `openApp`, `openapp` and `open-app` are one name. */
export function looseName(name: string): string {
  return name.replaceAll("-", "").toLowerCase();
}

/** A command that only the native port has needs no `native` before it. */
export function lookUp(port: PortName, method: string): CommandSpec | undefined {
  const found = Object.values(catalogOf(port)).find((spec) => looseName(spec.method) === looseName(method));
  return found ?? (port === "browser" ? lookUp("native", method) : undefined);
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
