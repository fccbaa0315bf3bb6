import type { ConsoleMessage, LoggedValue, Preview } from "./protocol.ts";

function previewText({ type, subtype, description = "", properties, entries, overflow }: Preview): string {
  if (type === "string") return JSON.stringify(description);
  if (type !== "object" || ["error", "date", "regexp", "node", "null"].includes(subtype ?? ""))
    return description;
  const parts = entries
    ? entries.map(({ key, value }) => (key ? `${previewText(key)} => ` : "") + previewText(value))
    : (properties ?? []).map(({ name, value, valuePreview, ...kind }) => {
        const plain = kind.type === "string" ? JSON.stringify(value ?? "") : value || kind.type;
        const shown = valuePreview ? previewText(valuePreview) : plain;
        return subtype === "array" && /^\d+$/.test(name) ? shown : `${name}: ${shown}`;
      });
  const inside = [...parts, ...(overflow ? ["…"] : [])].join(", ");
  return subtype === "array"
    ? `[${inside}]`
    : `${description === "Object" ? "" : `${description} `}{${inside}}`;
}

function valueText({ type, value, description, preview }: LoggedValue): string {
  if (typeof value === "string") return value;
  if (preview) return previewText(preview);
  return description ?? (value === undefined ? type : JSON.stringify(value));
}

/** The line that a browser's console would show: all the arguments, with `%s` and its kin filled in. */
export function consoleText({ text, type, parameters = [] }: ConsoleMessage): string {
  const [first, ...rest] = parameters.map(valueText);
  const prefix = type === "assert" ? "Assertion failed: " : "";
  if (first === undefined) return prefix + text;
  const filled = first.replace(/%[sdifoOc]/g, (directive) => {
    const argument = rest.shift();
    return argument !== undefined && directive === "%c" ? "" : (argument ?? directive);
  });
  return prefix + [filled, ...rest].join(" ");
}
