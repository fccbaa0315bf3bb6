import { perOwner } from "../devtools/per-owner.ts";
import { setCookieLines } from "../devtools/protocol.ts";
import type { ProtocolResponse } from "../inspector/protocol.ts";
import type { Session } from "../tabs/session.ts";
import { hostOf, type Cookie } from "./cookie.ts";
import { isWebUrl } from "./state-file.ts";

/** An origin to look at, with the paths under which it may have cookies. */
export interface Place {
  readonly origin: string;
  /** Paths that cookies are known to have. */
  readonly cookiePaths: Set<string>;
  /** Paths of the latest pages, whose scripts may have set cookies unseen. */
  readonly pagePaths: Set<string>;
}

const maxOrigins = 5000;
const maxCookiePaths = 200;
const maxPagePaths = 30;
const maxPathChars = 1024;

function addRecent(paths: Set<string>, path: string, max: number): void {
  if (path === "/" || path.length > maxPathChars) return;
  paths.delete(path);
  paths.add(path);
  for (const oldest of paths) if (paths.size > max) paths.delete(oldest);
}

/** WebKit's inspector cannot list a cookie jar, only look up URLs in it. These are the URLs to look up. */
export class Places {
  readonly #byOrigin = new Map<string, Place>();

  get all(): Place[] {
    return [...this.#byOrigin.values()];
  }

  at(origin: string): Place {
    const place = this.#byOrigin.get(origin) ?? { origin, cookiePaths: new Set(), pagePaths: new Set() };
    this.#byOrigin.delete(origin);
    this.#byOrigin.set(origin, place);
    for (const oldest of this.#byOrigin.keys()) {
      if (this.#byOrigin.size <= maxOrigins) break;
      this.#byOrigin.delete(oldest);
    }
    return place;
  }

  sawPage(url: string): void {
    if (!isWebUrl(url)) return;
    const { origin, pathname } = new URL(url);
    addRecent(this.at(origin).pagePaths, pathname, maxPagePaths);
  }

  /** True if the response sets a cookie. */
  sawResponse({ url, headers }: ProtocolResponse): boolean {
    const lines = setCookieLines(headers);
    if (lines.length === 0 || !isWebUrl(url)) return false;
    const { origin, pathname } = new URL(url);
    const folder = pathname.slice(0, pathname.lastIndexOf("/")) || "/";
    for (const line of lines) {
      const path = /;\s*path\s*=\s*(\/[^;]*)/i.exec(line)?.[1]?.trim() ?? folder;
      addRecent(this.at(origin).cookiePaths, path, maxCookiePaths);
    }
    return true;
  }

  /** Where each of these cookies can be set and seen. Cookies ignore the scheme and port. */
  homesOf(cookies: Cookie[]): Map<Place, Cookie[]> {
    const origins = new Map(this.all.map(({ origin }) => [new URL(origin).hostname, origin]));
    const homes = new Map<Place, Cookie[]>();
    for (const cookie of cookies) {
      const place = this.at(origins.get(hostOf(cookie)) ?? `https://${hostOf(cookie)}`);
      addRecent(place.cookiePaths, cookie.path, maxCookiePaths);
      const together = homes.get(place) ?? [];
      together.push(cookie);
      homes.set(place, together);
    }
    return homes;
  }
}

export const placesOf = perOwner<Session, Places>(() => new Places());
