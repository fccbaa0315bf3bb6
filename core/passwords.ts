import { hiddenMark, tidy } from "./screen/text.ts";
import { withoutUrlPasswords } from "./urls.ts";

const kept = 100;
/** Hiding anything shorter would garble ordinary text. */
const minLength = 4;
const maxLength = 1000;
/** Hiding "password" in "Forgot password?" would garble the screen, and give the password away. */
const ordinaryWord = /^(?:\p{L}{1,11}|\d{1,5})$/u;

/** The fields of a reply that hold a screen's words. */
const screenFields = new Set(
  "outline changes content title text label element elements interactives error hint candidates nearest expected actual tabs".split(
    " ",
  ),
);

/** A page may repeat a password as typed, on one line, in a URL, in a form's body or in JSON. */
export function spellingsOf(password: string): string[] {
  const inForm = new URLSearchParams({ "": password }).toString().slice(1);
  const inUrl = [encodeURIComponent, encodeURI].map((encode) => encode(password.toWellFormed()));
  return [password, tidy(password) || password, ...inUrl, inForm, JSON.stringify(password).slice(1, -1)];
}

/** What was lately typed into secure fields, so that it can be hidden wherever a page repeats it. */
export class Passwords {
  readonly #known = new Set<string>();

  add(password: string): void {
    if (password.length < minLength || password.length > maxLength) return;
    const forms = spellingsOf(password);
    for (const form of forms) this.#known.add(form);
    for (const oldest of this.#known) {
      if (this.#known.size <= kept * forms.length) break;
      this.#known.delete(oldest);
    }
  }

  /** A form may send one in a query. The path is left alone, as "admin" is a page as well as a password. */
  hideInUrl(url: string): string {
    return withoutUrlPasswords(url).replace(/\?[^#]*/, (query) => this.hideIn(query));
  }

  /** Also hides their URL-encoded and JSON-escaped forms. */
  hideIn(text: string): string {
    return hide([...this.#known], text);
  }

  /** A copy of JSON data for a reader of the screen, in which a page's echo of a password is hidden. */
  hideEchoes<Data>(data: Data): Data {
    const telling = [...this.#known].filter((form) => !ordinaryWord.test(form));
    if (telling.length === 0 || data === undefined) return data;
    const json = JSON.stringify(data, (_key, value: unknown) =>
      typeof value === "string" ? hide(telling, value) : value,
    );
    return JSON.parse(json) as Data;
  }

  /** The same for a result or failure. Pictures, and values that the caller asked a page for, stay whole. */
  hideInReply<Reply extends object>(reply: Reply): Reply {
    if (this.#known.size === 0) return reply;
    const wordy = Object.entries(reply).filter(([field]) => screenFields.has(field));
    return { ...reply, ...this.hideEchoes(Object.fromEntries(wordy)) };
  }
}

export function hide(forms: string[], text: string): string {
  const longestFirst = forms.filter((form) => text.includes(form)).sort((a, b) => b.length - a.length);
  // Joining last keeps a short form from matching inside an earlier one's mark.
  return longestFirst
    .reduce((rest, form) => rest.flatMap((piece) => piece.split(form)), [text])
    .join(hiddenMark);
}
