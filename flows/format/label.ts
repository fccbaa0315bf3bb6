import { quoted, shorten, tidy } from "../../core/screen/text.ts";
import { withoutUrlPasswords } from "../../core/urls.ts";
import type { Action } from "./actions.ts";
import type { Mapping, Value } from "./source.ts";
import { isReference } from "./variables.ts";

const labelLength = 160;
const unnamedParams = ["name", "url", "bundleId"];

function describeValue(value: Value): string {
  if (value.kind === "text" && value.plain && /^(?:[\d.-]+|true|false)$/.test(value.text)) return value.text;
  if (value.kind === "text") return quoted(withoutUrlPasswords(value.text), labelLength);
  if (value.kind === "mapping") return "{…}";
  return `[${value.items.slice(0, 10).map(describeValue).join(", ")}]`;
}

/** One line for a step. What it types is left out, as that may be a password. */
export function labelOf({ method, secret }: Action, { entries }: Mapping): string {
  const words = [...entries].map(([name, value]) => {
    const hidden = secret.includes(name) && !(value.kind === "text" && isReference(value.text));
    const shown = hidden ? "…" : describeValue(value);
    return unnamedParams.includes(name) ? shown : `${name}=${shown}`;
  });
  return shorten(tidy([method, ...words].join(" ")), labelLength);
}
