import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import { perOwner } from "../../core/per-owner.ts";
import { Queue } from "../../core/queue.ts";
import { isAllowedDomain, isHttpUrl } from "../../core/urls.ts";
import { applyMocks, interceptionOf } from "../devtools/devtools.ts";
import { madeResponse } from "../devtools/interception.ts";
import type { Session } from "../tabs/session.ts";
import type { Tab } from "../tabs/tab.ts";
import { seesSameSiteCookies } from "./arrival.ts";
import { isWithinPath } from "./cookie.ts";
import { PageCookies, PageStorage } from "./page-state.ts";
import { pathsOf, placeAt, placesOf, type Place } from "./places.ts";

export interface Visit {
  place: Place;
  tab: Tab;
  cookies: PageCookies;
  storage: PageStorage;
}

type Work<T> = (visit: Visit) => Promise<T>;

/** A site's service worker gets to see this URL, so it is one that does nothing. */
export const probePath = "/robots.txt";
/** How long the active tab may take to show that it is free. */
const busyAfterMs = 200;

const turns = perOwner<Session, Queue>(() => new Queue());

export function mayVisit({ hub }: Session, origin: string): boolean {
  return isAllowedDomain(new URL(origin), hub.settings.allowedDomains);
}

export function storesOf(tab: Pick<Tab, "send">, place: Place, deadline: Deadline): Omit<Visit, "tab"> {
  const cookies = new PageCookies(tab, new URL(place.origin).hostname, deadline);
  return { place, cookies, storage: new PageStorage(tab, place.origin, "local", deadline) };
}

/** A page that loads one empty style sheet for each path, over https so that secure cookies show too. */
function probePage(place: Place): string {
  const links = pathsOf(place).map((path) => {
    const url = Object.assign(new URL(place.origin), { protocol: "https:", pathname: path, search: "sheet" });
    return `<link rel="stylesheet" href="${url.href.replace(/[&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}">`;
  });
  return `<!doctype html><meta name="referrer" content="no-referrer"><link rel="icon" href="data:,">${links.join("")}`;
}

/** Opens a blank document at the place, with every request answered here. */
async function openProbe(tab: Tab, place: Place, deadline: Deadline): Promise<void> {
  const sheet = madeResponse(200, { "content-type": "text/css" }, "");
  const page = madeResponse(200, { "content-type": "text/html" }, probePage(place));
  let answered = false;
  interceptionOf(tab).use({
    urls: "^https?:",
    answer({ url }) {
      const isSheet = url.endsWith("?sheet");
      answered ||= !isSheet;
      return { response: isSheet ? sheet : page };
    },
  });
  // Unlike a navigation by the browser itself, this reply proves that interception is on.
  await tab.evaluate("0", deadline);
  await tab.navigate(new URL(probePath, place.origin), deadline);
  // A page that a script of another site opened does not see SameSite=Strict cookies.
  if (tab.hidden && !tab.page.navigate) await tab.navigate(new URL(probePath, place.origin), deadline);
  if (!answered) {
    // A service worker took the request. Only a reload that ignores caches goes past one.
    const { documents } = tab.navigation;
    await tab.send("Page.reload", { ignoreCache: true }, deadline).catch(ignoring("stale_ref"));
    await tab.until(() => tab.navigation.documents > documents, deadline);
  }
  await tab.until(() => tab.navigation.phase === "idle", deadline);
  if (tab.frames()[0]?.origin !== place.origin) {
    const message = `The browser would not open ${place.origin} to reach its cookies and storage.`;
    throw new AtlError("device_error", message, "Open a page of that site with `goto`, and try again.");
  }
}

/** A script's navigation carries a site's SameSite=Strict cookies only if it starts on that site. */
export async function stepOntoSite(tab: Tab, url: URL, deadline: Deadline): Promise<boolean> {
  if (!isHttpUrl(url.href) || url.pathname === probePath) return false;
  const isThere = URL.canParse(tab.url) && new URL(tab.url).hostname === url.hostname;
  if (isThere || !placesOf(tab.session).mayHaveStrictCookies(url)) return false;
  await openProbe(tab, placeAt(url.origin), deadline).finally(() => applyMocks(tab));
  return true;
}

/** WebKit reaches cookies and storage only through an open document, so a helper tab goes to each place. */
export async function visitInHelper<T>(
  session: Session,
  places: Place[],
  deadline: Deadline,
  work: Work<T>,
): Promise<T[]> {
  const allowed = places.filter(({ origin }) => mayVisit(session, origin));
  if (allowed.length === 0) return [];
  const visitAll = async (tab: Tab): Promise<T[]> => {
    const results: T[] = [];
    for (const place of allowed) {
      await openProbe(tab, place, deadline);
      results.push(await work({ tab, ...storesOf(tab, place, deadline) }));
    }
    return results;
  };
  return turns(session).run(deadline, () => session.withHelperTab(deadline, visitAll));
}

/** Whether the tab's own document sees all that a probe at the place would. */
function sees(tab: Tab, place: Place): boolean {
  const [top] = tab.frames();
  if (top?.origin !== place.origin || tab.dialog || tab.navigation.phase !== "idle") return false;
  if (!seesSameSiteCookies(tab)) return false;
  const shown = [top.url, tab.url].map((url) => new URL(url).pathname);
  return pathsOf(place).every((path) => shown.every((pathname) => isWithinPath(pathname, path)));
}

/** Undefined if the tab is busy or moves on, so that the work must be done again elsewhere. */
async function visitInPlace<T>(
  tab: Tab,
  place: Place,
  deadline: Deadline,
  work: Work<T>,
): Promise<T[] | undefined> {
  const { started } = tab.navigation;
  const answer = tab.target?.send("Runtime.evaluate", { expression: "0" }).catch(() => undefined);
  if (!answer || !(await deadline.atMost(busyAfterMs, answer)) || !sees(tab, place)) return undefined;
  const results = await work({ tab, ...storesOf(tab, place, deadline) }).then(
    (result) => [result],
    ignoring("stale_ref", "dialog_open", "device_error"),
  );
  return tab.navigation.started === started ? results : undefined;
}

/** Like `visitInHelper`, but spares the helper a place that the active tab shows. */
export async function visitEach<T>(
  session: Session,
  places: Place[],
  deadline: Deadline,
  work: Work<T>,
): Promise<T[]> {
  const tab = session.active;
  const shown = tab && !tab.page.bundleId && places.length === 1 && places.find((place) => sees(tab, place));
  return (
    (shown && (await visitInPlace(tab, shown, deadline, work))) ||
    visitInHelper(session, places, deadline, work)
  );
}
