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

export function placeAt(origin: string, cookiePaths: string[] = []): Place {
  return { origin, cookiePaths: new Set(cookiePaths), pagePaths: new Set() };
}

export function pathsOf({ cookiePaths, pagePaths }: Place): string[] {
  return [...new Set(["/", ...cookiePaths, ...pagePaths])];
}

/** WebKit's inspector cannot list a cookie jar, only look up URLs in it. These are the URLs to look up. */
export class Places {
  readonly #byOrigin = new Map<string, Place>();

  get all(): Place[] {
    return [...this.#byOrigin.values()];
  }

  at(origin: string): Place {
    const place = this.#byOrigin.get(origin) ?? placeAt(origin);
    this.#byOrigin.delete(origin);
    this.#byOrigin.set(origin, place);
    for (const oldest of this.#byOrigin.keys()) {
      if (this.#byOrigin.size <= maxOrigins) break;
      this.#byOrigin.delete(oldest);
    }
    return place;
  }

  forget({ origin }: Place): void {
    this.#byOrigin.delete(origin);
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

  /** The origin at which each of these cookies can be set and seen. Cookies ignore the port. */
  homesOf(cookies: Cookie[]): Map<string, Cookie[]> {
    const origins = new Map(this.all.map(({ origin }) => [new URL(origin).hostname, origin]));
    const homes = new Map<string, Cookie[]>();
    for (const cookie of cookies) {
      const known = origins.get(hostOf(cookie));
      const origin =
        known && (!cookie.secure || known.startsWith("https:")) ? known : `https://${hostOf(cookie)}`;
      addRecent(this.at(origin).cookiePaths, cookie.path, maxCookiePaths);
      const together = homes.get(origin) ?? [];
      together.push(cookie);
      homes.set(origin, together);
    }
    return homes;
  }
}

export const placesOf = perOwner<Session, Places>(() => new Places());
