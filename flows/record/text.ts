import { Document, isCollection, visit } from "yaml";
import type { Params } from "../device.ts";
import { formatVersion } from "../format/limits.ts";

/** Each value of the mapping stays on the line of its key. */
function linesOf(mapping: Params): string[] {
  const document = new Document(mapping);
  visit(document, {
    Pair(_key, { value }) {
      if (isCollection(value)) value.flow = true;
    },
    Scalar(_key, scalar) {
      if (/^[“‘„]|[\p{Cc}\p{Zl}\p{Zp}]/u.test(String(scalar.value))) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).split("\n").slice(0, -1);
}

export function stepText(step: Params): string {
  return `  - ${linesOf(step).join("\n    ")}`;
}

export function flowText(name: string, secrets: string[], steps: string[]): string {
  const header = linesOf({ version: formatVersion, name, secrets: secrets.length > 0 ? secrets : undefined });
  return [...header, "steps:", ...steps, ""].join("\n");
}
