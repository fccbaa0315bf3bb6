import { unescape } from "node:querystring";
import type { Tab } from "./tab.ts";

function placeOf(url: string): string {
  if (!URL.canParse(url)) return url;
  const { hostname, pathname, search } = new URL(url);
  return unescape(hostname + pathname + search);
}

/** Tells the document that was asked for from one that the page being left went to by itself. */
export class ArrivalWatch {
  #arrived = false;
  #sawOther = false;
  readonly #stops: (() => void)[];

  constructor(tab: Tab, to: URL) {
    const leaving = tab.target;
    const isWanted = (url: string): boolean => placeOf(url) === placeOf(to.href);
    const loaders = new Set<string>();
    this.#stops = [
      tab.onProtocol("Network.requestWillBeSent", ({ type, loaderId, request }) => {
        if (type === "Document" && isWanted(request.url)) loaders.add(loaderId);
      }),
      tab.onProtocol("Page.frameNavigated", ({ frame }, target) => {
        if (frame.parentId !== undefined) return;
        // A redirect keeps its loader, unless it moves to another process, whose first request may go unseen.
        if (target !== leaving || loaders.has(frame.loaderId) || isWanted(frame.url)) this.#arrived = true;
        else this.#sawOther ||= /^https?:/.test(frame.url);
      }),
    ];
  }

  get displaced(): boolean {
    return this.#sawOther && !this.#arrived;
  }

  stop(): void {
    for (const stop of this.#stops) stop();
  }
}
