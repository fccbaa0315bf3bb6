import { z } from "zod";
import { slotsFor, targetOf } from "../../catalog/target.ts";
import type { PortName } from "../../core/envelope.ts";
import { parseStrictly } from "../../core/params.ts";
import { perOwner } from "../../core/per-owner.ts";
import { parseKeyStroke } from "../../core/screen/keys.ts";
import { optionalTarget, targetParams } from "../../core/screen/target.ts";
import type { Action } from "./actions.ts";
import { Mistake, type Mistakes } from "./mistakes.ts";
import { isLate, toJson } from "./params.ts";
import { isBlank, type Mapping, type Value } from "./source.ts";
import { knownText, type BoundText } from "./variables.ts";

function isRequired({ shape }: z.ZodObject, name: string): boolean {
  return name in shape && !z.safeParse(shape[name] as z.ZodType, undefined).success;
}

function targetEntry(item: Value, on: PortName): [string, Value] {
  if (item.kind !== "text") return ["name", item];
  const [name, text] = Object.entries(targetOf(item.text, on))[0] as [string, string];
  return [name, { ...item, text }];
}

/** Reads a text or a list as the CLI reads words by position. */
export function namedParams(
  { method, on, positional, needsTarget, schema }: Action,
  value: Value,
  bare: boolean,
): Mapping {
  if (value.kind === "mapping") return value;
  if (bare) return { kind: "mapping", at: value.at, entries: new Map() };
  if (isBlank(value)) {
    throw new Mistake(
      value.at,
      `Nothing follows "${method}:". Quote a text that starts with #, or drop the colon.`,
    );
  }
  const items = value.kind === "list" ? value.items : [value];
  const names = slotsFor({ positional, needsTarget }, items.length, (name) => isRequired(schema, name));
  if (items.length > names.length) {
    const takes = names.length > 0 ? `only ${names.join(", ")}` : "nothing";
    const all = Object.keys(schema.shape).join(", ");
    throw new Mistake(value.at, `${method} takes ${takes} by position. Name its parameters: ${all}.`);
  }
  const entries = items.map((item, index): [string, Value] =>
    names[index] === "target" ? targetEntry(item, on) : [names[index] as string, item],
  );
  return { kind: "mapping", at: value.at, entries: new Map(entries) };
}

/** What the commands themselves would refuse only once they run. */
function checkTogether({ method, schema, needsTarget }: Action, params: Mapping<BoundText>): void {
  const has = (name: string): boolean => params.entries.has(name);
  const key = method === "press" ? params.entries.get("key") : undefined;
  if (key?.kind === "text" && !isLate(key)) parseKeyStroke(knownText(key.template) ?? "");
  if (has("body") && has("json")) throw new Mistake(params.at, 'Give "body" or "json", not both.');
  if (!Object.keys(targetParams.shape).every((name) => name in schema.shape)) return;

  // Only which of them are given matters here, and a value may not be known yet.
  const target = optionalTarget(Object.fromEntries([...params.entries.keys()].map((name) => [name, name])));
  const isCondition = "state" in schema.shape;
  const isNeeded = isCondition ? !has("text") && !has("url") : needsTarget;
  if (isNeeded && !target)
    throw new Mistake(params.at, `${method} needs a target: a name, role or selector.`);
}

const lenientOf = perOwner((schema: z.ZodObject) => schema.partial());

/** Checks each parameter alone, so that every mistake is found, and at its own line. */
export function checkParams(action: Action, params: Mapping<BoundText>, mistakes: Mistakes): void {
  const { method, schema } = action;
  const allOptional = lenientOf(schema);
  let misspelled = false;
  for (const [name, value] of params.entries) {
    const known = Object.hasOwn(schema.shape, name);
    misspelled ||= !known;
    if (name === "session") mistakes.add(value.at, "A step cannot name a session: each flow has its own.");
    if (known && isLate(value)) continue;
    if (name === "ref") mistakes.add(value.at, "A ref lasts for one run only. Use name, role or selector.");
    const json = known ? toJson(value, schema.shape[name] as z.ZodType) : null;
    mistakes.attempt(value.at, () => parseStrictly(allOptional, { [name]: json }, method));
  }
  if (misspelled) return;
  mistakes.attempt(params.at, () => checkTogether(action, params));
  for (const name of Object.keys(schema.shape)) {
    if (!params.entries.has(name) && isRequired(schema, name)) {
      mistakes.add(params.at, `${method} needs "${name}".`);
    }
  }
}
