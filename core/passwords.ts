import { hiddenMark } from "./screen/text.ts";
import { hide, isOrdinaryWord, spellingsOf, standingAlone } from "./secret-text.ts";
import { withoutUrlPasswords } from "./urls.ts";

const kept = 100;
/** Hiding anything shorter would garble ordinary text. */
const minLength = 4;
const maxLength = 1000;
/** The page that a word was typed into, and the one that answers its form. On later ones it is just a word. */
const pagesThatMayEcho = 2;

/** The fields of a reply that hold a screen's words. */
const screenFields = new Set(
  `outline changes content title url text label placeholder invalid options href element elements interactives
  tabs dialog buttons gaps error hint candidates nearest expected actual`.split(/\s+/),
);
/** These hold ATL's own words, which programs read. */
const vocabulary = new Set(["method", "port", "code", "role", "type", "tagName"]);

interface WatchedWord {
  word: string;
  screenId: string;
  pagesLeft: number;
}

/** What was lately typed into secure fields, so that it can be hidden wherever a page repeats it. */
export class Passwords {
  readonly #known = new Set<string>();
  #watched: WatchedWord[] = [];

  /**
   * Call before it is typed. An ordinary word is hidden only on that screen, and only if `screenText` lacks it:
   * hiding "password" in "Forgot password?" would garble the screen, and give the password away.
   */
  async add(password: string, screenId: string, screenText: () => Promise<string>): Promise<void> {
    if (password.length < minLength || password.length > maxLength) return;
    const forms = spellingsOf(password);
    for (const form of forms) this.#known.add(form);
    for (const oldest of this.#known) {
      if (this.#known.size <= kept * forms.length) break;
      this.#known.delete(oldest);
    }
    const word = forms.find(isOrdinaryWord);
    if (word === undefined) return;
    // On a second try, the screen may hold the echo of the first.
    const isNew =
      this.#watchedOn(screenId).includes(word) ||
      !standingAlone([word.toLowerCase()]).test((await screenText()).toLowerCase());
    if (isNew)
      this.#watched = [...this.#watched, { word, screenId, pagesLeft: pagesThatMayEcho }].slice(-kept);
  }

  pageLeft(screenId: string): void {
    this.#watched = this.#watched.filter((one) => one.screenId !== screenId || --one.pagesLeft > 0);
  }

  screenClosed(screenId: string): void {
    this.#watched = this.#watched.filter((one) => one.screenId !== screenId);
  }

  /** A form may send one in a query. The path is left alone, as "admin" is a page as well as a password. */
  hideInUrl(url: string): string {
    return withoutUrlPasswords(url).replace(/\?[^#]*/, (query) => this.hideIn(query));
  }

  /** Also hides their URL-encoded and JSON-escaped forms. */
  hideIn(text: string): string {
    return hide([...this.#known], text);
  }

  /** A copy of JSON data about one screen, or about any, in which an echo of a password is hidden. */
  hideEchoes<Data>(data: Data, screenId?: string): Data {
    const telling = [...this.#known].filter((form) => !isOrdinaryWord(form));
    const words = this.#watchedOn(screenId);
    if (telling.length + words.length === 0) return data;
    const echo = words.length > 0 && standingAlone(words);
    const json = JSON.stringify(data, (key, value: unknown) => {
      if (typeof value !== "string" || vocabulary.has(key)) return value;
      return echo ? hide(telling, value).replace(echo, hiddenMark) : hide(telling, value);
    });
    return JSON.parse(json) as Data;
  }

  /** The same for a result or failure. Pictures, and values that the caller asked a page for, stay whole. */
  hideInReply<Reply extends object>(reply: Reply, screenId: string | undefined): Reply {
    if (this.#known.size === 0) return reply;
    const isFieldValue = (field: string): boolean => field === "value" && ("ref" in reply || "code" in reply);
    const wordy = Object.entries(reply).filter(([field]) => screenFields.has(field) || isFieldValue(field));
    return { ...reply, ...this.hideEchoes(Object.fromEntries(wordy), screenId) };
  }

  #watchedOn(screenId: string | undefined): string[] {
    return this.#watched.filter((one) => one.screenId === (screenId ?? one.screenId)).map(({ word }) => word);
  }
}
