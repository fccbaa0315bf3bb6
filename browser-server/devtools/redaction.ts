import type { Passwords } from "../../core/passwords.ts";
import { hiddenMark } from "../../core/screen/text.ts";
import { withoutUrlPasswords } from "../../core/urls.ts";
import type { ProtocolHeaders } from "../inspector/protocol.ts";

/** Tested against a name split into words, so that `author` and `passenger` stay visible. */
const secretField =
  /pass ?(?:word|wd|code|phrase)|\b(?:pass|pwd?|pin|otp|cv[cv]|secret|jwt|authorization|cookie|credentials?|(?:api|access|private|secret) ?key|(?:j|php)?sess(?:ion)? ?id)$|(?<!(?:page|next|continuation) ?)token$/;
const secretHeader = /\b(?:auth|authentication|[cx]srf|session|signature|key)\b/;
const secretParameter = /\b(?:auth|key|sig|signature|session|sid)$/;

function wordsOf(name: string): string {
  return name
    .replace(/%5[bd]/gi, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
}

// The look-behind keeps the scan linear: a long word is tried once, not from each of its letters.
const assignment = /(?<![\w%.[\]-])([\w%.[\]-]+)(\\?["']|)[ \t]{0,8}([:=])\s{0,8}/g;
const quotedValue = /(\[\s*)?(?:"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\\"(?:[^\\]|\\[^"])*(?:\\")?)/y;
const formValue = /[^\s&#"<>]+/y;
const looseValue = /(?:(?:Basic|Bearer) )?[^\s,;"'{}<>]+/y;

/** What stands in for the value that starts at `at`, and how long that value is. */
function maskAt(text: string, at: number, separator: string, nameQuote: string): [string, number] {
  const read = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0];
  };
  const quoted = read(quotedValue);
  if (quoted) return [quoted.replace(/(\\?["']).*/s, `$1${hiddenMark}$1`), quoted.length];
  const bare = read(separator === "=" ? formValue : looseValue) ?? "";
  if (/^(?:true|false|null|undefined|\[.*|)$/.test(bare)) return [bare, bare.length];
  return [nameQuote + hiddenMark + nameQuote, bare.length];
}

/** Hides the values in `name=value`, `"name": "value"` and the like. */
function hideAssignments(text: string): string {
  let result = "";
  let copied = 0;
  for (const match of text.matchAll(assignment)) {
    const [whole, name = "", quote = "", separator = ""] = match;
    if (match.index < copied) continue;
    const words = wordsOf(name.slice(-64));
    const inQuery = separator === "=" && /[?&#]/.test(text.charAt(match.index - 1));
    if (!secretField.test(words) && !(inQuery && secretParameter.test(words))) continue;
    const start = match.index + whole.length;
    const [mask, length] = maskAt(text, start, separator, quote);
    result += text.slice(copied, start) + mask;
    copied = start + length;
  }
  return result + text.slice(copied);
}

const multipartField = /(; name="([^"\r\n]{1,100})"\r\n\r\n)[^\r]*/g;
const xmlField = /(<([\w:.-]{1,100})>)[^<]+/g;
const inputTag = /<input\b[^<>]*>/gi;

function hideInMarkup(text: string): string {
  const field = (whole: string, opening: string, name: string): string =>
    secretField.test(wordsOf(name)) ? opening + hiddenMark : whole;
  return text
    .replace(multipartField, field)
    .replace(xmlField, field)
    .replace(inputTag, (tag) =>
      /\btype=["']?password/i.test(tag)
        ? tag.replace(/\bvalue=(?:"[^"]*"|'[^']*'|[^\s>]+)/i, `value="${hiddenMark}"`)
        : tag,
    );
}

export interface Redactor {
  /** URLs, bodies and console text. */
  text(text: string): string;
  /** Scripts and style sheets, where `password = x` is code: only typed passwords go. */
  source(text: string): string;
  headers(headers: ProtocolHeaders): ProtocolHeaders;
}

export const noRedaction: Redactor = { text: (text) => text, source: (text) => text, headers: (all) => all };

/** Hides values by their names, and the passwords that were typed wherever they turn up. */
export function redactor(typed: Passwords): Redactor {
  const source = (code: string): string => typed.hideIn(code);
  const text = (words: string): string =>
    hideAssignments(hideInMarkup(withoutUrlPasswords(source(words)))).replace(
      /\bBearer [\w.~+/=-]{8,}/g,
      `Bearer ${hiddenMark}`,
    );
  const header = (name: string, value: string): string =>
    [secretField, secretHeader].some((pattern) => pattern.test(wordsOf(name))) &&
    !/^access-control-/i.test(name)
      ? hiddenMark
      : text(value);
  return {
    text,
    source,
    headers: (all) =>
      Object.fromEntries(Object.entries(all).map(([name, value]) => [name, header(name, value)])),
  };
}
