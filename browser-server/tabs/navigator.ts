import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { staysInDocument } from "../../core/fragments.ts";
import { ignoringDeparture } from "../inspector/target.ts";
import { ArrivalWatch } from "./arrival-watch.ts";
import { loadFailed, shownUrl } from "./failures.ts";
import type { NavigationTracker } from "./navigation-tracker.ts";
import type { Tab } from "./tab.ts";

export type Destination = URL | "back" | "forward" | "reload";

/** How long each phase is waited for before the page is taken as it is. */
const patienceMs = { requesting: 10_000, parsing: 10_000, loading: 2000 };
/** A page that goes on redirecting or reloading itself is taken as it is after this many documents. */
const mostDocuments = 10;
/** A page's own navigation can cancel the one that is leaving it. */
const mostAttempts = 3;
const silentProcessMs = 5000;
/** How long a script's navigation may take to show any sign of itself. */
const firstSignMs = 3000;
const errorPageMs = 2000;

/** A frame that moves may be the whole step in the history, or chance: the top frame gets this long to follow. */
const afterFrameMs = 200;

const popState = `new Promise((resolve) => addEventListener("popstate", () => resolve(), { once: true }))`;
const stillLoading = "The page is still loading.";

/** Like an address bar, this tells the next site nothing of the page that is left. */
const followPrivately = `((href) => {
  const link = Document.prototype.createElementNS.call(document, "http://www.w3.org/1999/xhtml", "a");
  link.href = href;
  link.target = "_self";
  link.referrerPolicy = "no-referrer";
  link.click();
})`;

interface Place {
  started: number;
  documents: number;
  url: string;
}

/** Starts a tab's navigations, and waits for them. */
export class Navigator {
  #latestCall: Place & { deadline?: Deadline };
  /** Where the tab was before the last call that acted, or after the last `waitForNavigation`. */
  #before: Place;
  #gaveUpOn = 0;

  constructor(
    private readonly tab: Tab,
    private readonly tracker: NavigationTracker,
  ) {
    this.#before = this.#latestCall = this.#here();
    for (const event of ["document", "loaded"] as const)
      tab.on(event, () => tab.activity.withdraw(stillLoading));
  }

  callBegan(deadline: Deadline): void {
    if (this.#latestCall.deadline?.mayHaveActed) this.#before = this.#latestCall;
    this.#latestCall = { ...this.#here(), deadline };
  }

  /** With `replace`, a script's navigation adds nothing to the history: Safari lets a script close a tab that has none. */
  async go(to: Destination, replace: boolean, deadline: Deadline): Promise<void> {
    if (!(to instanceof URL) || !/^https?:$/.test(to.protocol)) return this.#goOnce(to, replace, deadline);
    for (let attempt = 0; attempt < mostAttempts; attempt++) {
      const watch = new ArrivalWatch(this.tab, to);
      await this.#goOnce(to, replace, deadline).finally(() => watch.stop());
      if (!watch.displaced) return;
    }
    throw loadFailed(to.href, "the page that is open keeps navigating elsewhere first");
  }

  async #goOnce(to: Destination, replace: boolean, deadline: Deadline): Promise<void> {
    const { tab } = this;
    const { navigation } = tab;
    const { documents } = navigation;
    const { downloads } = tab.activity;
    deadline.acting();
    if (!(await this.#start(to, replace, deadline))) return;
    const isOver = (): boolean => navigation.documents > documents || navigation.phase === "idle";
    // WebKit goes back to a site's earlier process, even one that a page left spinning. Asked again, it takes a new one.
    const isStalled =
      !(await tab.until(isOver, deadline, silentProcessMs)) && this.tracker.awaitsSilentProcess;
    if (isStalled && to instanceof URL && tab.page.navigate) await this.#start(to, replace, deadline);
    await tab.until(isOver, deadline);
    const { failure, url, status } = navigation.latest;
    if (failure && (navigation.documents === documents || this.tracker.isErrorPage(tab.url))) {
      tab.activity.withdraw(failure.message);
      // Safari's error page would cancel a navigation that the next call starts at once.
      if (!tab.page.navigate && failure.code === "navigation_failed" && status === undefined)
        await tab.until(
          () => navigation.documents > documents,
          deadline,
          Math.min(errorPageMs, deadline.remainingMs / 2),
        );
      throw failure;
    }
    await this.settled(deadline);
    const { failure: refusal } = navigation.latest;
    if (refusal?.code === "forbidden" && tab.url === "about:blank") {
      tab.activity.withdraw(refusal.message);
      throw refusal;
    }
    // For a port on its list of unsafe ones, WebKit shows a blank page and reports no failure.
    if (
      to instanceof URL &&
      /^https?:$/.test(to.protocol) &&
      navigation.latest.status === undefined &&
      tab.url === "about:blank"
    )
      throw navigation.latest.failure ?? loadFailed(to.href, "WebKit refuses this address or port");
    const error = tab.activity.downloads > downloads && tab.activity.lastDownload?.error;
    if (error && navigation.documents === documents) throw loadFailed(url, error);
  }

  /** Waits for a navigation under way: for its document, then briefly for its load event. */
  async settled(deadline: Deadline): Promise<void> {
    const { tab } = this;
    const { navigation } = tab;
    const lastDocument = navigation.documents + mostDocuments;
    while (navigation.phase !== "idle" && navigation.started !== this.#gaveUpOn) {
      const { phase, latest, started } = navigation;
      const looping = navigation.documents >= lastDocument;
      const maxMs = Math.min(patienceMs[phase], deadline.remainingMs * 0.8);
      if (!looping && (await tab.until(() => navigation.phase !== phase, deadline, maxMs))) continue;
      this.#gaveUpOn = started;
      if (looping) tab.note("The page keeps reloading or redirecting itself.");
      else if (phase === "requesting") tab.note(`Still waiting for ${shownUrl(latest.url ?? "a new page")}`);
      else tab.note(stillLoading);
      break;
    }
    await tab.activity.settled(deadline);
  }

  /** Waits for the navigation that the last action led to, or else for the next one. */
  async arrived(deadline: Deadline): Promise<void> {
    const { tab } = this;
    const { navigation } = tab;
    const before = this.#before;
    const failed = (): AtlError | undefined =>
      navigation.started > before.started ? navigation.latest.failure : undefined;
    const moved = (): boolean =>
      navigation.phase !== "requesting" &&
      (navigation.documents > before.documents || tab.url !== before.url);
    await tab.until(() => moved() || failed() !== undefined, deadline);
    await this.settled(deadline);
    this.#before = this.#here();
    const failure = failed();
    if (failure) throw failure;
  }

  #here(): Place {
    const { documents, started } = this.tab.navigation;
    return { documents, started, url: this.tab.url };
  }

  /** False if the navigation stayed within the document, and so is over. */
  async #start(to: Destination, replace: boolean, deadline: Deadline): Promise<boolean> {
    const { tab } = this;
    if (to === "back" || to === "forward") return this.#travel(to, deadline);
    if (to === "reload") {
      this.tracker.restart(tab.url);
      await tab.send("Page.reload", {}, deadline).catch(ignoringDeparture);
      return true;
    }
    if (staysInDocument(to.href, tab.url) || to.protocol === "javascript:")
      return this.#assign(to, "location.assign", deadline);
    if (!tab.page.navigate) return this.#assign(to, replace ? "location.replace" : followPrivately, deadline);
    this.tracker.restart(to.href);
    return tab.page.navigate(to, deadline);
  }

  async #assign(url: URL, opener: string, deadline: Deadline): Promise<boolean> {
    const { tab } = this;
    if (!tab.page.navigate && ["data:", "file:"].includes(url.protocol)) {
      const message = `This browser navigates by script, and no script may open a ${url.protocol} URL.`;
      throw new AtlError("unsupported", message, "Serve the page over HTTP.");
    }
    const href = JSON.stringify(url.href);
    this.tracker.reset();
    const begun = this.#watchForStart(deadline);
    const script = `${opener}(${href}); location.href === ${href}`;
    const isThere = await tab.evaluate(script, deadline, { userGesture: true }).catch(ignoringDeparture);
    if (url.protocol === "javascript:" || (isThere === true && url.href.includes("#"))) return false;
    if (await begun()) return true;
    throw loadFailed(url.href, "the browser does not let a page open it");
  }

  async #travel(way: "back" | "forward", deadline: Deadline): Promise<boolean> {
    const { tab } = this;
    const { started } = tab.navigation;
    this.tracker.reset();
    let stayed = false;
    const stay = (): void => {
      stayed = true;
      tab.emit("change");
    };
    const begun = this.#watchForStart(deadline, () => stayed);
    const stopWatching = tab.onProtocol("Page.frameNavigated", () => setTimeout(stay, afterFrameMs).unref());
    tab.evaluate(popState, deadline).then(stay, () => undefined);
    try {
      // The answer also shows that the listener is there before the browser moves.
      const script = tab.page.navigate ? "true" : `history.${way}(); history.length > 1`;
      const asked = await tab.evaluate(script, deadline).catch(ignoringDeparture);
      const mayGo = (await tab.page.navigate?.(way, deadline)) ?? asked !== false;
      // A step may give no sign at all, so a device's own word counts for more.
      if (mayGo && ((await begun()) || tab.page.navigate)) return tab.navigation.started > started;
    } finally {
      stopWatching();
    }
    throw new AtlError("navigation_failed", `There is no page to go ${way} to.`, "Use `goto`.");
  }

  #watchForStart(deadline: Deadline, orElse = (): boolean => false): () => Promise<boolean> {
    const { navigation } = this.tab;
    const { started } = navigation;
    return () => this.tab.until(() => navigation.started > started || orElse(), deadline, firstSignMs);
  }
}
