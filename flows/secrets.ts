import { withoutUrlPasswords } from "../core/urls.ts";
import { tidy } from "../core/screen/text.ts";

/** What stands for a secret, in events too. */
export const hiddenMark = "[hidden]";

/** A page may echo a secret as typed, in a URL, in a form's body or in JSON. */
function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ s: secret }).toString().slice(2);
  const wellFormed = Buffer.from(secret).toString();
  const inUrl = [encodeURIComponent(wellFormed), encodeURI(wellFormed)];
  return [secret, tidy(secret), inForm, ...inUrl, JSON.stringify(secret).slice(1, -1)];
}

/** Gives the function that takes these secrets out of a text. */
export function hiding(secrets: Iterable<string>): (text: string) => string {
  const spellings = [...new Set([...secrets].flatMap(spellingsOf))]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const hide = (text: string, index: number): string => {
    const found = spellings.findIndex((spelling, at) => at >= index && text.includes(spelling));
    if (found < 0) return text;
    return text
      .split(spellings[found] as string)
      .map((piece) => hide(piece, found + 1))
      .join(hiddenMark);
  };
  return (text) => withoutUrlPasswords(hide(text, 0));
}
