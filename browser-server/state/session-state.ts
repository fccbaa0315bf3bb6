import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import { groupBy } from "../../core/group-by.ts";
import { shorten } from "../../core/screen/text.ts";
import { isHttpUrl } from "../../core/urls.ts";
import type { Session } from "../tabs/session.ts";
import { keyOf, skip, type Cookie, type Skipped } from "./cookie.ts";
import { PageStorage } from "./page-state.ts";
import { placeAt, placesOf, type Place } from "./places.ts";
import type { State } from "./state-file.ts";
import { mayVisit, visitEach, visitInHelper, type Visit } from "./visit.ts";

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

function distinct(cookies: Cookie[]): Cookie[] {
  return [...new Map(cookies.map((cookie) => [keyOf(cookie), cookie])).values()];
}

/** Tabs that were open before ATL attached, or that moved by `pushState`, count too. */
export function noteOpenPages(session: Session): void {
  for (const { url } of session.tabs()) placesOf(session).sawPage(url);
}

export function knownPlaces(session: Session): Place[] {
  noteOpenPages(session);
  return placesOf(session).all;
}

export async function readCookies(session: Session, places: Place[], deadline: Deadline): Promise<Cookie[]> {
  return distinct((await visitEach(session, places, deadline, ({ cookies }) => cookies.read())).flat());
}

/** What one place holds. */
export async function stateAt({ place, cookies, storage }: Omit<Visit, "tab">): Promise<State> {
  const [seen, localStorage] = await Promise.all([cookies.read(), storage.read()]);
  return { cookies: seen, origins: localStorage.length > 0 ? [{ origin: place.origin, localStorage }] : [] };
}

/** Of two cookies with one key, the later stays. */
export function joined(states: State[]): State {
  return {
    cookies: distinct(states.flatMap(({ cookies }) => cookies)),
    origins: states.flatMap(({ origins }) => origins),
  };
}

export async function readState(session: Session, deadline: Deadline): Promise<State> {
  return joined(await visitEach(session, knownPlaces(session), deadline, stateAt));
}

interface Written {
  cookies: number;
  origins: number;
  skipped: Skipped[];
}

/** Adds to what the session has, and reads each cookie and item back. */
export async function writeState(session: Session, state: State, deadline: Deadline): Promise<Written> {
  const known = placesOf(session);
  const items = new Map(
    state.origins.map(({ origin, localStorage }) => [known.at(origin).origin, localStorage]),
  );
  const homes = groupBy(state.cookies, (cookie) => known.sawCookie(cookie));
  const cookiesAt = (origin: string): Cookie[] => homes.get(origin) ?? [];
  const origins = [...new Set([...items.keys(), ...homes.keys()])];
  const barred = origins
    .filter((origin) => !mayVisit(session, origin))
    .flatMap((origin) => [...cookiesAt(origin), ...(items.has(origin) ? [{ name: origin }] : [])])
    .map((one) => skip(one, "its domain is not among the allowed ones"));
  const places = origins.map((origin) =>
    placeAt(
      origin,
      cookiesAt(origin).map(({ path }) => path),
    ),
  );
  const visits = await visitEach(
    session,
    places,
    deadline,
    async ({ place: { origin }, cookies, storage }) => {
      const unstored = await storage.write(items.get(origin) ?? []);
      const dropped = await cookies.write(cookiesAt(origin));
      const full = unstored.map((name) => ({
        name: shorten(name, 100),
        domain: origin,
        reason: "the origin's storage is full",
      }));
      return { origin, kept: cookiesAt(origin).length - dropped.length, skipped: [...dropped, ...full] };
    },
  );
  return {
    cookies: sum(visits.map(({ kept }) => kept)),
    origins: visits.filter(({ origin }) => items.has(origin)).length,
    skipped: [...barred, ...visits.flatMap(({ skipped }) => skipped)],
  };
}

/** Gives how many went. */
export async function deleteCookiesWhere(
  session: Session,
  places: Place[],
  chosen: (cookie: Cookie) => boolean,
  deadline: Deadline,
): Promise<number> {
  const deleted = (
    await visitEach(session, places, deadline, ({ cookies }) => cookies.delete(chosen))
  ).flat();
  for (const cookie of deleted) placesOf(session).sawCookie(cookie);
  return deleted.length;
}

// A database that an open page holds is deleted as soon as that page lets go of it.
const clearOtherStores = `(async () => {
  for (const { name } of await indexedDB.databases())
    await new Promise((done) => Object.assign(indexedDB.deleteDatabase(name), { onsuccess: done, onerror: done, onblocked: done }));
  for (const name of (await self.caches?.keys()) ?? []) await caches.delete(name);
  for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) await worker.unregister();
})()`;

/** Removes all that keeps a login. Gives how many cookies went, and how many origins were cleared. */
export async function eraseState(session: Session, deadline: Deadline): Promise<Omit<Written, "skipped">> {
  const counts = await visitInHelper(session, knownPlaces(session), deadline, async (visit) => {
    await visit.storage.clear();
    await visit.tab.evaluate(clearOtherStores, deadline);
    const deleted = await visit.cookies.delete(() => true);
    visit.place.unsaved = true;
    if (session.ephemeral) placesOf(session).forget(visit.place);
    return deleted.length;
  });
  noteOpenPages(session);
  for (const tab of session.tabs().filter(({ url }) => isHttpUrl(url))) {
    // An error page has no storage under the URL that it shows.
    await new PageStorage(tab, new URL(tab.url).origin, "session", deadline)
      .clear()
      .catch(ignoring("device_error"));
  }
  return { cookies: sum(counts), origins: counts.length };
}
