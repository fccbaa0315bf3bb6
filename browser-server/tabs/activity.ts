import type { Deadline } from "../../core/deadline.ts";
import { shownUrl } from "./failures.ts";
import type { Tab } from "./tab.ts";

const longestDownloadWaitMs = 3000;
const longestPopupWaitMs = 5000;
/** A popup that has asked for nothing by now is meant to be blank. */
const blankPopupMs = 500;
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
  #newPopup: { popup: Tab; attached: Promise<unknown> } | undefined;
  readonly #popupNotes = new WeakMap<Tab, Note>();
  readonly #notes = new Set<Note>();
  #notesDropped = 0;

  constructor(private readonly tab: Tab) {
    const begun = new Map<string, string>();
    tab.page.on("popupBlocked", () => this.popupBlocked());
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

  popupOpened(popup: Tab, attached: Promise<unknown>): void {
    this.#newPopup = { popup, attached };
    const note = (): string => {
      const opened = `Opened tab ${popup.id}`;
      if (popup.navigation.documents === 0 && popup.hasNotes)
        return `${opened}, which is blank. ${popup.takeNotes().join(" ")}`;
      return `${opened}: ${shownUrl(popup.navigation.latest.url ?? popup.url)}`;
    };
    this.#popupNotes.set(popup, note);
    this.note(note);
  }

  popupBlocked(): void {
    this.note("Blocked a popup: the page opens too many, or the session has no room for more tabs.");
  }

  /** One that came and went unseen is no news, unless it showed a page. */
  popupClosed(popup: Tab): void {
    const wasUnheard = this.#notes.delete(this.#popupNotes.get(popup) ?? "");
    if (!wasUnheard) this.note(`Tab ${popup.id} closed.`);
    else if (popup.url !== "about:blank") this.note(`A tab opened ${shownUrl(popup.url)}, and closed.`);
  }

  /** Waits briefly, and once, so that the notes can name a download's path and a popup's URL. */
  async settled(deadline: Deadline): Promise<void> {
    const opened = this.#newPopup;
    this.#newPopup = undefined;
    if (opened) {
      const { popup, attached } = opened;
      const hasOutcome = (): boolean => popup.url !== "about:blank" || popup.hasNotes;
      const outcome = attached.then(async () => {
        if (await popup.until(hasOutcome, deadline, blankPopupMs)) return;
        const isLoading = popup.navigation.phase === "requesting" || popup.page.url !== "about:blank";
        if (isLoading) await popup.until(hasOutcome, deadline, longestPopupWaitMs);
      });
      // What befalls the popup is no failure of this tab.
      await deadline.atMost(
        Math.min(longestPopupWaitMs, deadline.remainingMs / 2),
        outcome.catch(() => undefined),
      );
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
