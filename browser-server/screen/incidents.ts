import { shorten } from "../../core/screen/text.ts";
import type { Tab } from "../tabs/tab.ts";

const maxNotes = 5;
const maxTracked = 500;
/** A missing picture or font is no news; these are what a page's logic depends on. */
const telling = /^(?:XHR|Fetch|Script|Document)$/;

/** A query string may hold what was typed into a form. */
function withoutQuery(url: string, pageUrl: string): string {
  const [address = ""] = url.split(/[?#]/);
  const origin = URL.canParse(pageUrl) ? new URL(pageUrl).origin : "";
  return shorten(address.startsWith(`${origin}/`) ? address.slice(origin.length) : address, 120);
}

/** The exceptions and failed requests that follow an action, until the next one reports them. */
export class Incidents {
  #listening = false;
  #acting = false;
  #notes = new Set<string>();
  readonly #departing = new Set<string>();
  readonly #requests = new Map<string, { label: string; loadsCode: boolean }>();

  constructor(
    tab: Tab,
    private readonly onProgress: () => void,
  ) {
    tab.on("document", () => {
      this.#requests.clear();
      this.#departing.clear();
      this.#listening = this.#acting;
      if (!this.#acting) this.#notes.clear();
    });
    tab.onProtocol("Console.messageAdded", ({ message: { source, level, text } }) => {
      if (source === "javascript" && level === "error")
        this.#note(shorten(text.startsWith("Unhandled") ? text : `Uncaught ${text}`, 300));
    });
    tab.onProtocol("Network.requestWillBeSent", ({ requestId, request, type = "", frameId }) => {
      if (type === "Document") this.#departing.delete(frameId);
      const isTopDocument = type === "Document" && frameId === tab.frames()[0]?.id;
      if (!this.#acting || !telling.test(type) || isTopDocument || this.#requests.size >= maxTracked) return;
      const label = `${request.method} ${withoutQuery(request.url, tab.url)}`;
      this.#requests.set(requestId, { label, loadsCode: type === "Script" || type === "Document" });
    });
    tab.onProtocol("Page.frameScheduledNavigation", ({ frameId, delay }) => {
      if (this.#acting && delay === 0) this.#departing.add(frameId);
    });
    tab.onProtocol("Page.frameNavigated", ({ frame }) => this.#departing.delete(frame.id));
    tab.on("moved", () => this.#departing.clear());
    tab.onProtocol("Network.responseReceived", ({ requestId, response: { status } }) => {
      if (status >= 400) this.#end(requestId, `gave HTTP ${status}`);
    });
    tab.onProtocol("Network.loadingFailed", ({ requestId, errorText, canceled }) =>
      this.#end(requestId, canceled ? undefined : `failed: ${shorten(errorText, 120)}`),
    );
    tab.onProtocol("Network.loadingFinished", ({ requestId }) => this.#end(requestId));
  }

  /** Scripts and frames that the action asked for; the page cannot see these in flight. */
  get isLoadingCode(): boolean {
    return [...this.#requests.values()].some(({ loadsCode }) => loadsCode);
  }

  /** A script has asked for a navigation whose request has yet to show. */
  get isDeparting(): boolean {
    return this.#departing.size > 0;
  }

  begin(): void {
    this.#departing.clear();
    this.#listening = this.#acting = true;
    for (const request of this.#requests.values()) request.loadsCode = false;
  }

  end(): void {
    this.#acting = false;
  }

  take(): string[] {
    const notes = [...this.#notes];
    this.#notes = new Set();
    return notes;
  }

  #end(requestId: string, problem?: string): void {
    const request = this.#requests.get(requestId);
    if (!request) return;
    this.#requests.delete(requestId);
    if (problem) this.#note(`${request.label} ${problem}.`);
    this.onProgress();
  }

  #note(sentence: string): void {
    if (this.#listening && this.#notes.size < maxNotes) this.#notes.add(sentence);
  }
}
