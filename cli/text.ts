import type { Failure } from "../core/envelope.ts";

type Fields = Record<string, unknown>;

/** Fields that are text to be read, and are printed bare. */
const prose = ["outline", "changes", "content", "html"];

/** Page text must not move the cursor or recolour the terminal that shows it. */
function printable(text: string): string {
  return text.replace(/[^\t\n -~\xa0-\uffff]/g, (control) => (control === "\r" ? "" : "\ufffd"));
}

function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function word(value: unknown): string {
  return typeof value === "string" && /^[^\s"]+$/.test(value) ? value : JSON.stringify(value);
}

function oneLine(value: unknown): string {
  if (!isRecord(value)) return typeof value === "string" && !/[\n\r]/.test(value) ? value : word(value);
  return Object.entries(value)
    .filter(([, field]) => field !== null && field !== "")
    .map(([name, field]) => `${name}=${word(field)}`)
    .join(" ");
}

function fieldLines([name, value]: [string, unknown]): string {
  if (!Array.isArray(value)) return `${name}: ${oneLine(value)}`;
  return value.length === 0 ? `${name}: none` : [`${name}:`, ...value.map(oneLine)].join("\n  ");
}

/** What the outline's first line says already, and what holds unless the reply says otherwise. */
function goesWithoutSaying([name, value]: [string, unknown], result: Fields): boolean {
  if (name === "input") return value === "real";
  if (name === "verified") return value === true;
  if (!("outline" in result)) return false;
  return ["url", "title", "bundleId"].includes(name) || (name === "status" && value === 200);
}

/** A result in few words: its outline or changes, after a line for each other field. */
export function resultText(result: Fields): string {
  const fields = Object.entries(result).filter((field) => !goesWithoutSaying(field, result));
  const isProse = ([name, value]: [string, unknown]): boolean =>
    prose.includes(name) && typeof value === "string";
  const facts = fields.filter((field) => !isProse(field));
  const texts = fields.filter(isProse).map(([, text]) => text);
  const [only] = facts;
  if (
    only &&
    facts.length === 1 &&
    (only[0] === "value" || texts.length === 0) &&
    !isRecord(only[1]) &&
    !Array.isArray(only[1]) &&
    typeof only[1] !== "boolean"
  )
    return printable([String(only[1]), ...texts.filter((text) => text !== "no change")].join("\n"));
  return printable([...facts.map(fieldLines), ...texts].join("\n")) || "ok";
}

export function failureText({ id: _id, success: _success, code, error, hint, ...details }: Failure): string {
  const { mayHaveActed, ...rest } = details;
  const warning = mayHaveActed && "Input may have gone out: look before trying again.";
  const more = Object.keys(rest).length > 0 && Object.entries(rest).map(fieldLines).join("\n");
  return printable([`${code}: ${error}`, more, warning, hint].filter(Boolean).join("\n"));
}
