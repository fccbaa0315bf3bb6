import type { Deadline } from "../../core/deadline.ts";
import { Queue } from "../../core/queue.ts";
import { isAllowedDomain } from "../../core/urls.ts";
import { interceptionOf } from "../devtools/devtools.ts";
import { madeResponse } from "../devtools/interception.ts";
import { perOwner } from "../devtools/per-owner.ts";
import type { Session } from "../tabs/session.ts";
import type { Tab } from "../tabs/tab.ts";
import { PageCookies, PageStorage } from "./page-state.ts";
import type { Place } from "./places.ts";

export interface Visit {
  place: Place;
  tab: Tab;
  cookies: PageCookies;
  storage: PageStorage;
}

const turns = perOwner<Session, Queue>(() => new Queue());

/** A page that loads one empty style sheet for each path, over https so that secure cookies show too. */
function probePage({ origin, cookiePaths, pagePaths }: Place): string {
  const links = [...new Set(["/", ...cookiePaths, ...pagePaths])].map((path) => {
    const url = new URL(origin);
    url.protocol = "https:";
    url.pathname = path;
    url.search = "sheet";
    return `<link rel="stylesheet" href="${url.href.replace(/[&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}">`;
  });
  return `<!doctype html><link rel="icon" href="data:,">${links.join("")}`;
}

export function mayVisit({ hub }: Session, origin: string): boolean {
  return isAllowedDomain(new URL(origin), hub.settings.allowedDomains);
}

/**
 * WebKit reaches cookies and storage only through an open document. So a helper tab opens a blank
 * one at each origin, with every request answered here: the sites themselves hear nothing.
 */
export async function visitEach(
  session: Session,
  places: Place[],
  deadline: Deadline,
  work: (visit: Visit) => Promise<void>,
): Promise<void> {
  const allowed = places.filter(({ origin }) => mayVisit(session, origin));
  if (allowed.length === 0) return;
  const emptySheet = madeResponse(200, { "content-type": "text/css" }, Buffer.alloc(0));
  const visitAll = async (tab: Tab): Promise<void> => {
    for (const place of allowed) {
      const page = madeResponse(200, { "content-type": "text/html" }, Buffer.from(probePage(place)));
      interceptionOf(tab).use(({ url }) => ({ response: url.endsWith("?sheet") ? emptySheet : page }));
      // Unlike a navigation by the browser itself, this reply proves that interception is on.
      await tab.evaluate("0", deadline);
      await tab.navigate(new URL(place.origin), deadline);
      await tab.until(() => tab.navigation.phase === "idle", deadline);
      const storage = new PageStorage(tab, place.origin, "local", deadline);
      await work({ place, tab, cookies: new PageCookies(tab, deadline), storage });
    }
  };
  await turns(session).run(deadline, () => session.withHelperTab(deadline, visitAll));
}
