import { quote } from "shlex";
import { fieldNamed, targetNames, type CommandSpec, type Field } from "./spec.ts";
import { targetOf } from "./target.ts";

export function flagOf(name: string): string {
  return `--${name.replace(/(?<=[a-z\d])[A-Z]/g, "-$&").toLowerCase()}`;
}

function commandWords({ port, method }: CommandSpec): string[] {
  return port === "native" ? ["native", method] : [method];
}

function placeholder(spec: CommandSpec, name: string): string {
  const field = fieldNamed(spec, name);
  const word = flagOf(name).slice(2).toUpperCase() + (field?.itemKinds ? "..." : "");
  return (field ? field.required : spec.needsTarget) ? word : `[${word}]`;
}

/** The method with its positionals: `fill TARGET VALUE`. */
export function synopsis(spec: CommandSpec): string {
  return [spec.method, ...spec.positional.map((name) => placeholder(spec, name))].join(" ");
}

function wordOf(value: unknown): string {
  return quote(typeof value === "string" ? value : JSON.stringify(value));
}

function isWordList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function flagWords(name: string, value: unknown): string[] {
  if (typeof value === "boolean") return [flagOf(value ? name : `no-${name}`)];
  return (isWordList(value) ? value : [value]).flatMap((item) => [flagOf(name), wordOf(item)]);
}

/** The CLI call that sends a command's example. */
export function exampleLine(spec: CommandSpec): string | undefined {
  if (!spec.example) return undefined;
  const rest = new Map(Object.entries(spec.example));
  const words = ["atl", ...commandWords(spec)];
  const readsBack = (name: string): boolean =>
    rest.has(name) && targetOf(String(rest.get(name)), spec.port)[name] === rest.get(name);
  for (const slot of spec.positional) {
    const name = slot === "target" ? targetNames.find(readsBack) : slot;
    if (name === undefined || !rest.has(name)) break;
    const value = rest.get(name);
    words.push(...(isWordList(value) ? value : [value]).map(wordOf));
    rest.delete(name);
  }
  return [...words, ...[...rest].flatMap(([name, value]) => flagWords(name, value))].join(" ");
}

/** What there is to say of a field, besides its name and type. */
export function fieldNotes(field: Field): string {
  const fallback =
    field.default === undefined || field.default === false
      ? ""
      : `Default: ${JSON.stringify(field.default)}.`;
  return [field.description, fallback].filter(Boolean).join(" ");
}

export function supportNotes({ support = {} }: CommandSpec): string[] {
  return Object.entries(support).map(([backend, note]) => `On ${backend}: ${note}`);
}
