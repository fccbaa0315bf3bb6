import { messageOf } from "../../core/errors.ts";
import { mappingOf, refuseOtherKeys, textOf } from "./fields.ts";
import type { Save } from "./flow.ts";
import { Mistake } from "./mistakes.ts";
import type { Value } from "./source.ts";
import { checkName } from "./variables.ts";

function patternOf(value: Value): RegExp {
  const { text } = textOf(value, '"match"');
  try {
    return new RegExp(text);
  } catch (error) {
    throw new Mistake(value.at, `${messageOf(error)}.`);
  }
}

function readSave(name: string, source: Value): Save {
  checkName(name, source.at);
  if (source.kind !== "mapping") return { name, path: textOf(source, "A saved field").text.split(".") };
  refuseOtherKeys(source, "A saved value", ["from", "match"]);
  const from = source.entries.get("from");
  const match = source.entries.get("match");
  if (!from) throw new Mistake(source.at, 'A saved value needs "from", the field of the result to read.');
  return { name, path: textOf(from, '"from"').text.split("."), match: match && patternOf(match) };
}

/** `save: NAME` keeps the whole result; a mapping keeps one part under each name. */
export function readSaves(value: Value): Save[] {
  if (value.kind === "text") return [{ name: checkName(value.text, value.at), path: [] }];
  return [...mappingOf(value, '"save"').entries].map(([name, source]) => readSave(name, source));
}
