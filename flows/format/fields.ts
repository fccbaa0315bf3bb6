import { nearestHint } from "../../core/nearest.ts";
import { quoted } from "../../core/screen/text.ts";
import { Mistake } from "./mistakes.ts";
import { isBlank, type Mapping, type Text, type Value } from "./source.ts";

export function textOf(value: Value, what: string): Text {
  if (value.kind !== "text") throw new Mistake(value.at, `${what} must be a text, not a ${value.kind}.`);
  refuseBlanks(value, what);
  return value;
}

export function mappingOf(value: Value, what: string): Mapping {
  if (value.kind === "mapping") return value;
  throw new Mistake(value.at, `${what} must be a mapping of names to values.`);
}

export function itemsOf(value: Value, what: string): Value[] {
  if (value.kind === "list") return value.items;
  throw new Mistake(value.at, `${what} must be a list.`);
}

export function choiceOf<Choice extends string>(
  value: Value,
  what: string,
  choices: readonly Choice[],
): Choice {
  const { text } = textOf(value, what);
  const choice = choices.find((one) => one === text);
  if (choice) return choice;
  throw new Mistake(value.at, `${what} must be ${choices.join(" or ")}.`);
}

export function refuseOtherKeys({ entries }: Mapping, what: string, keys: string[]): void {
  for (const [key, { at }] of entries) {
    if (!keys.includes(key))
      throw new Mistake(at, `${what} takes no ${quoted(key)}. ${nearestHint(key, keys)}`);
  }
}

/** A value left empty is most often a `#selector` or a colour that YAML took for a comment. */
export function refuseBlanks(value: Value, what: string): void {
  if (isBlank(value)) {
    throw new Mistake(
      value.at,
      `${what} has no value. Quote a text that starts with #, and write "" for none.`,
    );
  }
  if (value.kind === "list") for (const item of value.items) refuseBlanks(item, what);
  if (value.kind === "mapping") for (const [key, entry] of value.entries) refuseBlanks(entry, quoted(key));
}
