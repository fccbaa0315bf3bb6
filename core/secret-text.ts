import { hiddenMark, tidy } from "./screen/text.ts";

/** A page may repeat a secret as typed, on one line, in a URL, in a form's body or in JSON. */
export function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ "": secret }).toString().slice(1);
  const inUrl = [encodeURIComponent, encodeURI].map((encode) => encode(secret.toWellFormed()));
  return [secret, tidy(secret) || secret, ...inUrl, inForm, JSON.stringify(secret).slice(1, -1)];
}

export function hide(forms: string[], text: string): string {
  const longestFirst = forms.filter((form) => text.includes(form)).sort((a, b) => b.length - a.length);
  // Joining last keeps a short form from matching inside an earlier one's mark.
  return longestFirst
    .reduce((rest, form) => rest.flatMap((piece) => piece.split(form)), [text])
    .join(hiddenMark);
}

/** Whether any screen might show it for reasons of its own: a short word, spelt as words are, or a short number. */
export function isOrdinaryWord(text: string): boolean {
  return /^(?:\p{L}[\p{Ll}\p{Lo}\p{Lm}]{0,10}|\p{Lu}{1,11}|\d{1,5})$/u.test(text);
}

/** Finds ordinary words where they stand alone, and not in a longer word, address, number or `hiddenMark`. */
export function standingAlone(words: string[]): RegExp {
  const [letter, joint] = [String.raw`[\p{L}\p{N}]`, "[./@_-]?"];
  const mark = String.raw`(?<=\[)hidden\]`;
  return new RegExp(`(?<!${letter}${joint})(?!${mark})(?:${words.join("|")})(?!${joint}${letter})`, "gu");
}
