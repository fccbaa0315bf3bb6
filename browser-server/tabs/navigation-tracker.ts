import type { AtlError } from "../../core/errors.ts";
import { isAllowedDomain } from "../../core/urls.ts";
import { evaluateOn } from "../inspector/evaluate.ts";
import type { ProtocolEvents, ProtocolFrame } from "../inspector/protocol.ts";
import type { Target } from "../inspector/target.ts";
import type { Attachment } from "./attachment.ts";
import { domainRefused, loadFailed, shownUrl } from "./failures.ts";
import type { Tab } from "./tab.ts";

/** A load that WebKit cancelled may yet go on in another process, or as a download. */
const handOverMs = 500;

/** Keeps a tab's `navigation` up to date, from the events of all its targets. */
export class NavigationTracker {
  #request: { id: string; target: Target; loaderId: string; url: string } | undefined;
  #provisional: Target | undefined;
  #givingUp: NodeJS.Timeout | undefined;
  /** Safari cannot be asked first, so a refused load is under way until it is stopped or its document is replaced. */
  #refusal: AtlError | undefined;
  /** The device's word on a failed load, which the inspector's later events must not replace with a vaguer one. */
  #reported: { url: string; failure: AtlError } | undefined;

  constructor(
    private readonly tab: Tab,
    private readonly attachment: Attachment,
  ) {
    tab.onProtocol("Network.requestWillBeSent", (event, target) => this.#requested(event, target));
    tab.onProtocol("Network.responseReceived", ({ requestId, response }, target) => {
      if (this.#isLatest(requestId, target)) tab.navigation.latest.status = response.status || undefined;
    });
    tab.onProtocol("Network.loadingFailed", ({ requestId, errorText, canceled }, target) => {
      if (!this.#isLatest(requestId, target)) return;
      if (tab.navigation.phase !== "requesting") this.#reach("idle");
      else if (canceled && this.#refusal) this.#fail(this.#refusal);
      else if (canceled || /interrupted/i.test(errorText)) this.#giveUpSoon();
      else this.#fail(loadFailed(tab.navigation.latest.url, errorText));
    });
    tab.onProtocol("Page.frameNavigated", ({ frame }, target) => {
      if (frame.parentId === undefined) this.#committed(frame, target);
    });
    tab.onProtocol("Page.domContentEventFired", () => {
      if (tab.navigation.phase === "parsing") this.#reach("loading");
    });
    tab.onProtocol("Page.loadEventFired", () => this.#loaded());
    attachment.on("provisional", (target) => {
      this.#provisional = target;
      this.#request = undefined;
      this.begin();
    });
    attachment.on("destroyed", (target) => {
      if (target === this.#provisional && !this.#givingUp) this.#giveUpSoon();
    });
    attachment.on("attached", (target) => this.#adopt(target));
    tab.page.on("failed", (url, cause) => {
      if (url !== tab.navigation.latest.url && !this.#givingUp) return;
      const failure = loadFailed(url, cause);
      if (this.#request || this.#givingUp || tab.navigation.phase !== "requesting")
        return this.#fail(failure);
      // The inspector has yet to tell of this load, and its late word would pass for another.
      this.#reported = { url, failure };
      this.#giveUpSoon();
    });
    tab.page.on("refused", (url) => this.#refused(url));
    tab.page.on("downloading", (url) => {
      if (url === tab.navigation.latest.url || this.#givingUp) this.#abandon();
    });
  }

  /** Whether the page is moving to a process that has yet to say a word. */
  get awaitsSilentProcess(): boolean {
    return this.#provisional?.hasAnswered === false;
  }

  begin(url?: string): void {
    this.#keepWaiting();
    this.tab.navigation.begin(url);
    this.tab.emit("change");
  }

  /** For a navigation that ATL starts: what becomes of an earlier one no longer counts. */
  restart(url?: string): void {
    this.reset();
    this.begin(url);
  }

  reset(): void {
    this.#reported = undefined;
    this.#keepWaiting();
    this.#request = this.#provisional = this.#refusal = undefined;
    this.tab.navigation.phase = "idle";
  }

  /** Safari shows a page of its own after a failed load, and the inspector may tell of nothing else. */
  isErrorPage(url: string): boolean {
    return !this.tab.page.navigate && /^(?:safari-resource:|data:text\/html,$)/.test(url);
  }

  #isLatest(requestId: string, target: Target): boolean {
    return this.#request?.id === requestId && this.#request.target === target;
  }

  #requested(event: ProtocolEvents["Network.requestWillBeSent"], target: Target): void {
    const { type, frameId, loaderId, requestId, request } = event;
    if (type !== "Document" || this.isErrorPage(request.url)) return;
    const isTop = frameId === this.attachment.framesOf(target).mainId;
    if (isTop) {
      this.#request = { id: requestId, target, loaderId, url: request.url };
      this.begin(request.url);
    }
    if (this.#isAllowed(request.url)) return;
    if (!isTop || this.tab.page.navigate) return this.#refused(request.url);
    this.#refusal = domainRefused(request.url);
    // A document that has already come is replacing itself, which must go on.
    const expression = `location.origin === ${JSON.stringify(new URL(request.url).origin)} || stop()`;
    target.post("Runtime.evaluate", { expression });
  }

  #isAllowed(url: string): boolean {
    return !URL.canParse(url) || isAllowedDomain(new URL(url), this.tab.session.hub.settings.allowedDomains);
  }

  /** The start script replaces a refused document, whose request may have gone unseen, with a blank one. */
  #followRefusal(url: string): void {
    if (!this.#isAllowed(url)) {
      this.#refusal ??= domainRefused(url);
      this.#request = undefined;
      this.tab.navigation.begin("about:blank");
    } else if (this.#refusal) {
      this.tab.note(this.#refusal.message);
      if (url === "about:blank") this.tab.navigation.latest.failure = this.#refusal;
      this.#refusal = undefined;
    }
  }

  #refused(url: string): void {
    const failure = domainRefused(url);
    if (this.tab.navigation.phase === "requesting") this.#fail(failure);
    else this.tab.note(failure.message);
  }

  #committed(frame: ProtocolFrame, target: Target): void {
    const { tab } = this;
    const { navigation } = tab;
    this.#keepWaiting();
    this.#provisional = this.#reported = undefined;
    if (this.isErrorPage(frame.url)) {
      this.#fail(loadFailed(navigation.latest.url, "Safari shows its error page instead"));
      navigation.commitErrorPage();
    } else navigation.commit();
    // For a page out of the back-forward cache, WebKit gives the URL of the page that is leaving.
    const requested = this.#request?.loaderId === frame.loaderId ? this.#request.url : undefined;
    const url = (tab.url = requested && !frame.url.startsWith(requested) ? requested : frame.url);
    if (navigation.status !== undefined && navigation.status >= 400)
      tab.note(`${shownUrl(url)} answered with HTTP ${navigation.status}.`);
    this.#followRefusal(url);
    tab.emit("document");
    tab.emit("change");
    this.#askState(target, (state) => {
      // Only a page out of that cache is complete without a load event.
      if (state === "complete" && navigation.phase === "parsing")
        this.attachment.relearnFrames(target, () => this.#loaded());
    });
  }

  /** The page may have been part-way through a load when the inspector attached. */
  #adopt(target: Target): void {
    this.#askState(target, (state) => {
      if (state !== "complete" && this.tab.navigation.phase === "idle")
        this.#reach(state === "loading" ? "parsing" : "loading");
    });
  }

  #askState(target: Target, then: (readyState: string) => void): void {
    const { navigation } = this.tab;
    const { documents } = navigation;
    const expression = "`${document.readyState} ${location.href}`";
    target.call("Runtime.evaluate", { expression }, ({ result }) => {
      const [, state, url] = /^(\w+) (.*)$/s.exec(String(result.value)) ?? [];
      if (navigation.documents !== documents || state === undefined || url === undefined) return;
      this.tab.url = url;
      then(state);
      void this.#followMoves(target, documents);
    });
  }

  async #followMoves(target: Target, documents: number): Promise<void> {
    const { tab } = this;
    for (;;) {
      const expression = `globalThis.__atl?.nextUrl(${JSON.stringify(tab.url)})`;
      const url = await evaluateOn(target, { expression }).catch(() => undefined);
      if (typeof url !== "string" || url === tab.url || tab.navigation.documents !== documents) return;
      tab.url = url;
      tab.emit("moved");
      tab.emit("change");
    }
  }

  #loaded(): void {
    const { phase } = this.tab.navigation;
    if (phase !== "parsing" && phase !== "loading") return;
    this.#reach("idle");
    this.tab.emit("loaded");
  }

  #reach(phase: "parsing" | "loading" | "idle"): void {
    this.tab.navigation.phase = phase;
    this.tab.emit("change");
  }

  #keepWaiting(): void {
    clearTimeout(this.#givingUp);
    this.#givingUp = undefined;
  }

  #giveUpSoon(): void {
    const { url, status } = this.tab.navigation.latest;
    const cause = status === undefined ? "the load was cancelled" : `HTTP ${status} brought no page to show`;
    this.#keepWaiting();
    const known = this.#reported?.url === url ? this.#reported?.failure : undefined;
    this.#givingUp = setTimeout(() => this.#fail(known ?? loadFailed(url, cause)), handOverMs).unref();
  }

  #fail(cause: AtlError): void {
    const failure = this.#refusal ?? cause;
    if (this.tab.navigation.phase === "requesting") this.tab.note(failure.message);
    this.#abandon(failure);
  }

  #abandon(failure?: AtlError): void {
    this.#keepWaiting();
    if (!this.tab.navigation.abandon(failure)) return;
    this.#request = this.#provisional = this.#refusal = undefined;
    this.tab.emit("change");
  }
}
