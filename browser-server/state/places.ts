import { perOwner } from "../../core/per-owner.ts";
import { isHttpUrl } from "../../core/urls.ts";
import { setCookieLines } from "../devtools/protocol.ts";
import type { ProtocolResponse } from "../inspector/protocol.ts";
import type { Session } from "../tabs/session.ts";
import { hostOf, type Cookie } from "./cookie.ts";

/** An origin to look at, with the paths under which it may have cookies. */
export interface Place {
  readonly origin: string;
  /** Paths that cookies are known to have. */
  readonly cookiePaths: Set<string>;
  /** Paths of the latest pages, whose scripts may have set cookies unseen. */
  readonly pagePaths: Set<string>;
  /** Whether it may hold what a named session's file does not. */
  unsaved: boolean;
  hasStrictCookies?: boolean;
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
  return { origin, cookiePaths: new Set(cookiePaths), pagePaths: new Set(), unsaved: true };
}

export function pathsOf({ cookiePaths, pagePaths }: Place): string[] {
  return [...new Set(["/", ...cookiePaths, ...pagePaths])];
}

/** WebKit's inspector cannot list a cookie jar, only look up URLs in it. These are the URLs to look up. */
class Places {
  readonly #byOrigin = new Map<string, Place>();
  /** Each host's latest origin. */
  readonly #byHost = new Map<string, string>();

  /** The latest last. */
  get all(): Place[] {
    return [...this.#byOrigin.values()];
  }

  /** Notes that something happens at an origin. */
  at(origin: string): Place {
    const place = this.#byOrigin.get(origin) ?? placeAt(origin);
    place.unsaved = true;
    this.#byOrigin.delete(origin);
    this.#byOrigin.set(origin, place);
    this.#byHost.set(new URL(origin).hostname, origin);
    for (const oldest of this.#byOrigin.values()) {
      if (this.#byOrigin.size <= maxOrigins) break;
      this.forget(oldest);
    }
    return place;
  }

  forget({ origin }: Place): void {
    this.#byOrigin.delete(origin);
    this.#byHost.delete(new URL(origin).hostname);
  }

  sawPage(url: string): void {
    if (!isHttpUrl(url)) return;
    const { origin, pathname } = new URL(url);
    addRecent(this.at(origin).pagePaths, pathname, maxPagePaths);
  }

  /** True if the response sets a cookie. */
  sawResponse({ url, headers }: ProtocolResponse): boolean {
    const lines = setCookieLines(headers);
    if (lines.length === 0 || !isHttpUrl(url)) return false;
    const { origin, pathname } = new URL(url);
    const folder = pathname.slice(0, pathname.lastIndexOf("/")) || "/";
    for (const line of lines) {
      const path = /;\s*path\s*=\s*(\/[^;]*)/i.exec(line)?.[1]?.trim() ?? folder;
      this.#sawCookieAt(origin, path, /;\s*samesite\s*=\s*strict/i.test(line));
    }
    return true;
  }

  /** Gives the origin at which the cookie can be set and seen. Cookies ignore the port. */
  sawCookie(cookie: Cookie): string {
    const known = this.#byHost.get(hostOf(cookie));
    const origin =
      known && (!cookie.secure || known.startsWith("https:")) ? known : `https://${hostOf(cookie)}`;
    this.#sawCookieAt(origin, cookie.path, cookie.sameSite === "Strict");
    return origin;
  }

  /** Hosts that end in the same two labels count, which errs on the side of yes. */
  mayHaveStrictCookies(url: URL): boolean {
    const siteOf = ({ hostname }: URL): string => hostname.split(".").slice(-2).join(".");
    return this.all.some((place) => place.hasStrictCookies && siteOf(new URL(place.origin)) === siteOf(url));
  }

  #sawCookieAt(origin: string, path: string, isStrict: boolean): void {
    const place = this.at(origin);
    addRecent(place.cookiePaths, path, maxCookiePaths);
    place.hasStrictCookies ||= isStrict;
  }
}

export const placesOf = perOwner<Session, Places>(() => new Places());
