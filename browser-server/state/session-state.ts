import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import { shorten } from "../../core/screen/text.ts";
import type { Session } from "../tabs/session.ts";
import { keyOf, skip, type Cookie, type Skipped } from "./cookie.ts";
import { PageStorage } from "./page-state.ts";
import { placesOf, type Place } from "./places.ts";
import { isWebUrl, type State } from "./state-file.ts";
import { mayVisit, visitEach } from "./visit.ts";

/** Tabs that were open before ATL attached, or that moved by `pushState`, count too. */
export function knownPlaces(session: Session): Place[] {
  const places = placesOf(session);
  for (const { url } of session.tabs()) places.sawPage(url);
  return places.all;
}

export async function readState(session: Session, places: Place[], deadline: Deadline): Promise<State> {
  const found = new Map<string, Cookie>();
  const origins: State["origins"] = [];
  await visitEach(session, places, deadline, async ({ place, cookies, storage }) => {
    const [seen, localStorage] = await Promise.all([cookies.read(), storage.read()]);
    for (const cookie of seen) found.set(keyOf(cookie), cookie);
    if (localStorage.length > 0) origins.push({ origin: place.origin, localStorage });
  });
  return { cookies: [...found.values()], origins };
}

export interface Written {
  cookies: number;
  origins: number;
  skipped: Skipped[];
}

/** Adds to what the session has, and reads each cookie and item back. */
export async function writeState(session: Session, state: State, deadline: Deadline): Promise<Written> {
  const places = placesOf(session);
  const items = new Map(state.origins.map(({ origin, localStorage }) => [places.at(origin), localStorage]));
  const homes = places.homesOf(state.cookies);
  const involved = [...new Set([...items.keys(), ...homes.keys()])];
  const written: Written = { cookies: 0, origins: 0, skipped: [] };
  for (const place of involved.filter(({ origin }) => !mayVisit(session, origin))) {
    const left = [...(homes.get(place) ?? []), ...(items.has(place) ? [{ name: place.origin }] : [])];
    for (const one of left) written.skipped.push(skip(one, "its domain is not among the allowed ones"));
  }
  await visitEach(session, involved, deadline, async ({ place, cookies, storage }) => {
    const unstored = await storage.write(items.get(place) ?? []);
    const wanted = homes.get(place) ?? [];
    const dropped = await cookies.write(wanted);
    written.cookies += wanted.length - dropped.length;
    written.origins += items.has(place) ? 1 : 0;
    for (const cookie of dropped) written.skipped.push(cookie);
    for (const name of unstored)
      written.skipped.push({
        name: shorten(name, 100),
        domain: place.origin,
        reason: "the origin's storage is full",
      });
  });
  return written;
}

/** Gives how many went. */
export async function deleteCookiesWhere(
  session: Session,
  places: Place[],
  chosen: (cookie: Cookie) => boolean,
  deadline: Deadline,
): Promise<number> {
  let deleted = 0;
  await visitEach(session, places, deadline, async ({ cookies }) => {
    deleted += (await cookies.delete(chosen)).length;
  });
  return deleted;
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
  const cleared = { cookies: 0, origins: 0 };
  await visitEach(session, knownPlaces(session), deadline, async ({ tab, cookies, storage }) => {
    await storage.clear();
    await tab.evaluate(clearOtherStores, deadline);
    cleared.cookies += (await cookies.delete(() => true)).length;
    cleared.origins += 1;
  });
  for (const tab of session.tabs().filter(({ url }) => isWebUrl(url))) {
    // An error page has no storage under the URL that it shows.
    await new PageStorage(tab, new URL(tab.url).origin, "session", deadline)
      .clear()
      .catch(ignoring("device_error"));
  }
  return cleared;
}
