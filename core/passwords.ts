import { withoutUrlPasswords } from "./urls.ts";

const kept = 100;
/** Hiding anything shorter would garble ordinary text. */
const minLength = 4;
const maxLength = 1000;

/** What was lately typed into secure fields, so that it can be hidden wherever a page repeats it. */
export class Passwords {
  readonly #known = new Set<string>();

  add(password: string): void {
    if (password.length < minLength || password.length > maxLength) return;
    const inForm = new URLSearchParams({ "": password }).toString().slice(1);
    const forms = [
      password,
      encodeURIComponent(password.toWellFormed()),
      inForm,
      JSON.stringify(password).slice(1, -1),
    ];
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
    const longestFirst = [...this.#known]
      .filter((form) => text.includes(form))
      .sort((a, b) => b.length - a.length);
    return longestFirst.reduce((hidden, form) => hidden.replaceAll(form, "[hidden]"), text);
  }
}
