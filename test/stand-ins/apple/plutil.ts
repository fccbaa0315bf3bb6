import { readFile } from "node:fs/promises";
import { Exit, type Call } from "./calls.ts";

const quoted = (text: string) => (/^\w+$/.test(text) ? text : JSON.stringify(text));

/** The old text format, in which `simctl listapps` writes. */
export function openStepPlist(records: Record<string, Record<string, string>>) {
  const lines = Object.entries(records).flatMap(([name, record]) => [
    `    ${quoted(name)} =     {`,
    ...Object.entries(record).map(([key, value]) => `        ${key} = ${quoted(value)};`),
    "    };",
  ]);
  return ["{", ...lines, "}", ""].join("\n");
}

export function xmlPlistValue(xml: string, key: string) {
  return new RegExp(`<key>${key}</key>\\s*<string>(.*?)</string>`).exec(xml)?.[1];
}

export async function plutil(call: Call) {
  const [action, key] = call.args;
  if (action === "-extract") {
    const value = xmlPlistValue(await readFile(call.args.at(-1)!, "utf8"), key!);
    if (value === undefined)
      throw new Exit(1, `Could not extract value, error: No value at that key path: ${key}`);
    return `${value}\n`;
  }
  return (await call.input()).replace(
    /("(?:\\.|[^"\\])*")|(\w+)|(=)|;(\s*})?/g,
    (_, text, word, equals, end) => {
      if (text ?? word) return text ?? `"${word}"`;
      return equals ? ":" : (end ?? ",");
    },
  );
}
