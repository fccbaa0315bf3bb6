import { appearInOrder, tidy } from "./text.ts";

/** What is left when the separators that masks add and remove are gone. */
function substance(text: string): string {
  return text.replace(/[\s\p{P}\p{Sc}+]/gu, "").toLowerCase();
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

function isSameNumber(typed: string, held: string): boolean {
  const asRead = (decimalMark: string): number =>
    Number(held.replace(new RegExp(`[^\\d${decimalMark}-]`, "g"), "").replace(",", "."));
  return /\d/.test(held) && [asRead("."), asRead(",")].includes(Number(typed));
}

/** Phone, card, date and money masks regroup digits, pad them, and add a country code. */
function isMaskedDigits(typed: string, held: string): boolean {
  if (/^-?\d*\.\d+$|^-\d+$/.test(typed)) return isSameNumber(typed, held);
  const [wanted, got] = [digitsOf(typed), digitsOf(held)];
  const groups = (text: string): string => text.match(/\d+/g)?.map(Number).join() ?? "";
  const withCountryCode = held.startsWith("+") && got.endsWith(wanted) && got.length - wanted.length <= 3;
  return got === wanted || withCountryCode || groups(typed) === groups(held) || isSameNumber(typed, held);
}

/** A mask may add punctuation and swap its separators; a keyboard that curls a quote has changed the text. */
function keepsPunctuation(typed: string, held: string): boolean {
  return appearInOrder(typed.match(/(?![-/])[\p{P}\p{Sc}+]/gu) ?? [], held);
}

/** Whether a field took the text. A mask may reformat it; nothing may be dropped, cut off or corrected. */
export function holdsText(typedText: string, heldText: string): boolean {
  const [typed, held] = [tidy(typedText), tidy(heldText)];
  if (typed === held) return true;
  if (typed.startsWith(held)) return false;
  if (/^\d+$/.test(substance(typed))) return isMaskedDigits(typed, held);
  return substance(typed) === substance(held) && held.length >= typed.length && keepsPunctuation(typed, held);
}
