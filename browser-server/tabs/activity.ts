import type { Deadline } from "../../core/deadline.ts";
import { shownUrl } from "./failures.ts";
import type { Tab } from "./tab.ts";

const longestDownloadWaitMs = 3000;
const longestPopupWaitMs = 1000;
const mostNotes = 10;

/** A function is asked when the note is read, by which time a popup knows its URL. */
export type Note = string | (() => string);

/** What a tab has started besides navigations, and the notes that tell the caller of it. */
export class Activity {
  /** The latest download to end. */
  lastDownload: { path: string; error?: string } | undefined;
  /** Counts the downloads that began. */
  downloads = 0;
  #downloadsUnderWay = 0;
  #awaitedDownloads = 0;
  #newPopup: Tab | undefined;
  readonly #notes = new Set<Note>();
  #notesDropped = 0;

  constructor(private readonly tab: Tab) {
    const begun = new Map<string, string>();
    tab.page.on("downloading", (url) => {
      this.downloads++;
      this.#downloadsUnderWay++;
      this.lastDownload = undefined;
      const note = `Downloading ${shownUrl(url)}.`;
      begun.set(url, note);
      this.note(note);
    });
    tab.page.on("download", ({ url, path, error }) => {
      this.#downloadsUnderWay--;
      this.lastDownload = { path, error };
      this.withdraw(begun.get(url) ?? "");
      begun.delete(url);
      this.note(error ? `The download of ${shownUrl(url)} failed: ${error}.` : `Downloaded ${path}`);
    });
  }

  get hasNotes(): boolean {
    return this.#notes.size > 0;
  }

  popupOpened(popup: Tab): void {
    this.#newPopup = popup;
    this.note(() => {
      const url = shownUrl(popup.navigation.latest.url ?? popup.url);
      return `Opened tab ${popup.id}${popup.closed ? ", which has closed" : ""}: ${url}`;
    });
  }

  /** Waits briefly, and once, so that the notes can name a download's path and a popup's URL. */
  async settled(deadline: Deadline): Promise<void> {
    const popup = this.#newPopup;
    this.#newPopup = undefined;
    if (popup) {
      const hasUrl = (): boolean => popup.navigation.latest.url !== undefined || popup.url !== "about:blank";
      // What befalls the popup is no failure of this tab.
      await popup.until(hasUrl, deadline, longestPopupWaitMs).catch(() => deadline.check());
    }
    if (this.#awaitedDownloads === this.downloads) return;
    this.#awaitedDownloads = this.downloads;
    await this.tab.until(() => this.#downloadsUnderWay <= 0, deadline, longestDownloadWaitMs);
  }

  note(note: Note): void {
    this.#notes.add(note);
    const [oldest] = this.#notes;
    if (oldest !== undefined && this.#notes.size > mostNotes) {
      this.#notes.delete(oldest);
      this.#notesDropped++;
    }
    this.tab.emit("change");
  }

  withdraw(sentence: string): void {
    this.#notes.delete(sentence);
  }

  takeNotes(): string[] {
    const notes = [...this.#notes].map((note) => (typeof note === "string" ? note : note()));
    if (this.#notesDropped > 0) notes.unshift(`${this.#notesDropped} earlier notes were left out.`);
    this.#notes.clear();
    this.#notesDropped = 0;
    return notes;
  }
}
