import { hide, spellingsOf } from "../core/secret-text.ts";
import { withoutUrlPasswords } from "../core/urls.ts";

/** Reports are passed around, so unlike a reply they hide even a secret that is an ordinary word. */
export function hiding(secrets: Iterable<string>): (text: string) => string {
  const spellings = [...secrets].filter(Boolean).flatMap(spellingsOf);
  return (text) => withoutUrlPasswords(hide([...new Set(spellings)], text));
}
