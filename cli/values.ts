import type { Field, JsonKind } from "../catalog/spec.ts";
import { targetOf } from "../catalog/target.ts";
import type { PortName } from "../core/envelope.ts";
import { AtlError } from "../core/errors.ts";
import { jsonIn } from "../core/json.ts";

function kindOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

/** Where text is allowed a word stays as typed, so that `007` and `true` can be typed into a field. */
function valueOf(word: string, kinds: JsonKind[], field: Field): unknown {
  const anyText = kinds.includes("string") && !field.choices;
  if (anyText || field.choices?.includes(word)) return word;
  if (kinds.includes("number") && word.trim() && Number.isFinite(Number(word))) return Number(word);
  const value = jsonIn(word);
  if ((kinds as string[]).includes(kindOf(value))) return value;
  const form = kinds.includes("object")
    ? `${field.type}, as JSON`
    : field.type.replace(/^(?:number|boolean)$/, "a $&");
  // The word is left out, as it may be a misplaced password.
  throw new AtlError("bad_request", `"${field.name}" must be ${form}.`, "See the command's --help.");
}

/** The JSON value for the words given to a parameter. A list is several words, or one of JSON. */
export function valueFor(field: Field, words: string[], port: PortName): unknown {
  const { kinds, itemKinds } = field;
  const last = words.at(-1) ?? "";
  if (field.takesTarget) return (last.startsWith("{") && jsonIn(last)) || targetOf(last, port);
  if (!itemKinds || (words.length === 1 && kinds.includes("string"))) return valueOf(last, kinds, field);
  const list = words.length === 1 ? jsonIn(last) : undefined;
  return Array.isArray(list) ? list : words.map((word) => valueOf(word, itemKinds, field));
}
