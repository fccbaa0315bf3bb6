import type { Failure } from "../core/envelope.ts";
import { isRecord } from "../core/json.ts";

type Fields = Record<string, unknown>;
type Entry = [name: string, value: unknown];

/** Fields that are text to be read, and are printed bare. */
const prose = ["outline", "changes", "content", "html"];

/** Page text must not move the cursor or recolour the terminal that shows it. */
function printable(text: string): string {
  return text.replace(/[^\t\n -~\xa0-\uffff]/g, (control) => (control === "\r" ? "" : "\ufffd"));
}

function isProse([name, value]: Entry): boolean {
  return prose.includes(name) && typeof value === "string";
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

function word(value: unknown): string {
  if (isBlank(value)) return "-";
  return typeof value === "string" && /^(?!-$)[^\s"]+$/.test(value) ? value : JSON.stringify(value);
}

/** A line break in a page's text must not pass for the next field. */
function oneLine(value: unknown): string {
  return typeof value === "string" && /^.+$/.test(value) ? value : JSON.stringify(value);
}

/** Names each column once, which halves the tokens of a long list. */
function table(name: string, rows: Fields[]): string {
  const filled = rows.flatMap((row) => Object.keys(row).filter((column) => !isBlank(row[column])));
  const columns = [...new Set(filled)];
  const lines = rows.map((row) => columns.map((column) => word(row[column])).join(" "));
  return [`${name} (${columns.join(" ")}):`, ...lines].join("\n");
}

function factLines([name, value]: Entry): string {
  if (!Array.isArray(value)) return `${name}: ${oneLine(value)}`;
  if (value.length === 0) return `${name}: none`;
  return value.every(isRecord) ? table(name, value) : `${name}: ${value.map(word).join(" ")}`;
}

function linesOf(entries: Entry[]): string[] {
  const facts = entries.filter((entry) => !isProse(entry)).map(factLines);
  return [...facts, ...entries.filter(isProse).map(([, text]) => text as string)];
}

/** What the outline or the changes say already, and what holds unless the reply says otherwise. */
function goesWithoutSaying([name, value]: Entry, result: Fields): boolean {
  const acted = ["changes", "input", "verified"].some((field) => field in result);
  switch (name) {
    case "input":
      return value === "real";
    case "verified":
      return value === true;
    case "value":
    case "checked":
      return result.verified === true;
    case "ref":
    case "found":
      return acted && result.changes !== "no change" && !("matches" in result);
    case "url":
    case "title":
    case "bundleId":
      return "outline" in result;
    case "status":
      return "outline" in result && (value === 200 || value === null);
    case "savedTo":
      return value === result.path;
    default:
      return false;
  }
}

/** A result in few words: a line for each fact, then its outline or changes. A lone fact is printed bare. */
export function resultText(result: Fields): string {
  const entries = Object.entries(result).filter((entry) => !goesWithoutSaying(entry, result));
  const [first, ...others] = entries.filter((entry) => !isProse(entry));
  const [name, value] = others.length === 0 && first ? first : [];
  const lone = entries.length === 1 && typeof value === "string" && name !== "input";
  if (name !== "value" && !lone) return printable(linesOf(entries).join("\n")) || "ok";
  const texts = linesOf(entries.filter(isProse)).filter((text) => text !== "no change");
  return printable([typeof value === "string" ? value : JSON.stringify(value), ...texts].join("\n"));
}

export function failureText({ id: _id, success: _success, code, error, hint, ...details }: Failure): string {
  const { mayHaveActed, ...rest } = details;
  const said = (value: unknown): boolean =>
    typeof value === "string" && `${error} ${hint}`.includes(value.length > 20 ? value : `"${value}"`);
  const more = Object.entries(rest).filter(([, value]) => value !== undefined && ![value].flat().every(said));
  const warning = mayHaveActed && "Input may have gone out: look before trying again.";
  return printable([`${code}: ${error}`, ...linesOf(more), warning, hint].filter(Boolean).join("\n"));
}
