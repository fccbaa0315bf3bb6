import { fieldNamed, looseName, targetNames, type CommandSpec, type Field } from "../catalog/spec.ts";
import { slotsFor, targetOf } from "../catalog/target.ts";
import { AtlError } from "../core/errors.ts";
import { suggest } from "./catalog.ts";
import { formatByName, pictureField } from "./pictures.ts";
import { valueFor } from "./values.ts";

/** One command, ready to send. */
export interface Call {
  spec: CommandSpec;
  params: Record<string, unknown>;
  /** Where its picture goes. */
  out?: string;
}

/** The flags that the CLI acts on itself. */
export const switches = {
  json: { name: "json", type: "boolean", kinds: ["boolean"], description: "Print the whole envelope." },
  out: { name: "out", type: "string", kinds: ["string"], description: "The file for the picture." },
} satisfies Record<string, Field>;

const shortFlags = new Map([
  ["-i", "interactiveOnly"],
  ["-o", "out"],
]);

export function flagsOf(spec: CommandSpec): Field[] {
  return [...spec.params, ...(pictureField(spec) ? [switches.out] : []), switches.json];
}

/** Separates flags from positionals. A word with one dash, such as `-5`, is a positional. */
async function sortWords(
  method: string,
  fields: Field[],
  words: string[],
): Promise<{ given: Map<Field, string[]>; loose: string[] }> {
  const given = new Map<Field, string[]>();
  const loose: string[] = [];
  const named = (name = ""): Field | undefined =>
    fields.find((field) => looseName(field.name) === looseName(name));
  const rest = words.toReversed();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word === "--") return { given, loose: [...loose, ...rest.reverse()] };
    const [, name = named(shortFlags.get(word))?.name, attached] =
      /^--([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
    if (name === undefined) {
      loose.push(word);
      continue;
    }
    const negated = !named(name) && name.startsWith("no-") && attached === undefined;
    const field = named(negated ? name.slice(3) : name);
    if (!field || (negated && !field.kinds.includes("boolean"))) {
      const names = fields.map((known) => `--${known.name}`);
      throw new AtlError("bad_request", `${method} takes no --${name}.`, await suggest(`--${name}`, names));
    }
    const bare = field.kinds.includes("boolean") && !field.kinds.includes("string");
    const standsAlone = negated || (bare && !/^(?:true|false)$/.test(rest.at(-1) ?? ""));
    const value = attached ?? (standsAlone ? String(!negated) : rest.pop());
    if (value === undefined)
      throw new AtlError("bad_request", `--${name} needs a value.`, `It is ${field.type}.`);
    given.set(field, [...(given.get(field) ?? []), value]);
  }
  return { given, loose };
}

/** Gives words to the positionals that no flag has filled. */
function positionalParams(spec: CommandSpec, words: string[], flagged: object): Record<string, unknown> {
  const filled = (slot: string): boolean =>
    (slot === "target" ? targetNames : [slot]).some((name) => name in flagged);
  const open = spec.positional.filter((slot) => !filled(slot));
  const slots = slotsFor(
    { ...spec, positional: open },
    words.length,
    (slot) => fieldNamed(spec, slot)?.required,
  );
  const rest = [...words];
  const params: Record<string, unknown> = {};
  for (const slot of slots) {
    const [word] = rest;
    if (word === undefined) break;
    const field = slot === "target" ? undefined : fieldNamed(spec, slot);
    const taken = rest.splice(0, field?.itemKinds && slot === slots.at(-1) ? rest.length : 1);
    Object.assign(params, field ? { [slot]: valueFor(field, taken, spec.port) } : targetOf(word, spec.port));
  }
  if (rest.length === 0) return params;
  throw new AtlError(
    "bad_request",
    `${spec.method} takes ${open.join(", ") || "nothing"} by position, but got ${words.length}.`,
    "Put quotes around text that has spaces, or see the command's --help.",
  );
}

/** Turns the words after a method into its parameters. */
export async function parseCall(spec: CommandSpec, words: string[]): Promise<Call & { json: boolean }> {
  const { given, loose } = await sortWords(spec.method, flagsOf(spec), words);
  const values = Object.fromEntries(
    [...given].map(([field, typed]) => [field.name, valueFor(field, typed, spec.port)]),
  );
  const { json, out: flaggedOut, ...flagged } = values;
  const isNameInFolder = spec.positional[loose.length - 1] === "name";
  const endsInFile = pictureField(spec) && !isNameInFolder && formatByName(loose.at(-1));
  const out = (flaggedOut as string | undefined) ?? (endsInFile ? loose.pop() : undefined);
  const params = { ...positionalParams(spec, loose, flagged), ...flagged };
  if (formatByName(out) === "jpeg" && fieldNamed(spec, "format")) params.format ??= "jpeg";
  return { spec, params, out, json: json === true };
}
