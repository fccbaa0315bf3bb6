/** How words are cleaned for showing and folded for comparing. It also runs inside pages. */

const invisible = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
// Line breaks go too, so that a screen's words cannot forge a line of the outline.
const spacing = /[\s\p{Cc}]+/gu;
const untidy = /[^ -~]|  /;

/** One line, with no invisible marks. */
export function tidy(text: string): string {
  return (untidy.test(text) ? text.replace(invisible, "").replace(spacing, " ") : text).trim();
}

/** The form in which names are compared: case and typographic variants make no difference. */
export function fold(text: string): string {
  return tidy(text.normalize("NFKC"))
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u2018\u2019\u201a\u201b\u02bc]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .toLowerCase();
}

export function shorten(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Someone else's words, for a message. */
export function quoted(text: string, maxLength = 80): string {
  return JSON.stringify(shorten(text, maxLength));
}

export function mask(length: number): string {
  return "•".repeat(length);
}

export function appearInOrder(pieces: string[], text: string): boolean {
  let from = 0;
  return pieces.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

/** `1 step`, `2 steps`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** What stands for a secret in replies, events, logs and reports. */
export const hiddenMark = "[hidden]";
