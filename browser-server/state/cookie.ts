import { z } from "zod";
import { shorten } from "../../core/screen/text.ts";

/** A cookie as ATL reports and stores it, which is also Playwright's form. */
export const cookieSchema = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string().describe("A leading dot means that subdomains get the cookie too."),
  path: z.string(),
  expires: z.number().describe("Seconds since 1970, or -1 for a session cookie."),
  httpOnly: z.boolean(),
  secure: z.boolean(),
  sameSite: z.enum(["Strict", "Lax", "None"]),
});

export type Cookie = z.output<typeof cookieSchema>;

export const skippedSchema = z.object({
  name: z.string(),
  domain: z.string().optional(),
  reason: z.string(),
});

export type Skipped = z.output<typeof skippedSchema>;

const seconds = z
  .union([z.number(), z.string().regex(/^-?\d+(?:\.\d+)?$/)], "must be seconds since 1970")
  .nullish();

/** A cookie as callers, Playwright, WebDriver and browser extensions write it. */
export const givenCookie = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string().nullish(),
  url: z.string().nullish().describe("In place of `domain`."),
  path: z.string().nullish(),
  expires: seconds.describe("Seconds since 1970. Leave it out for a session cookie."),
  expirationDate: seconds.describe("The same as `expires`."),
  expiry: seconds.describe("The same as `expires`."),
  hostOnly: z.boolean().nullish(),
  httpOnly: z.boolean().nullish(),
  secure: z.boolean().nullish(),
  sameSite: z.string().nullish().describe("`Strict`, `Lax` or `None`."),
  partitionKey: z.unknown().optional().describe("Such a cookie cannot be set."),
});

export type GivenCookie = z.output<typeof givenCookie>;

const sameSitePolicies = new Map<string, Cookie["sameSite"]>([
  ["strict", "Strict"],
  ["lax", "Lax"],
  ["unspecified", "Lax"],
  ["none", "None"],
  ["no_restriction", "None"],
]);

const lastSecondOf9999 = 253_402_300_799;
const maxCookieBytes = 4096;

export function hostOf({ domain }: { domain: string }): string {
  return domain.replace(/^\./, "");
}

/** Two cookies with the same key replace each other. */
export function keyOf({ name, domain, path }: Cookie): string {
  return JSON.stringify([name, domain, path]);
}

export function skip(cookie: { name: string; domain?: string | null }, reason: string): Skipped {
  const domain = cookie.domain ? shorten(cookie.domain, 100) : undefined;
  return { name: shorten(cookie.name, 100), domain, reason };
}

function expiryOf(given: GivenCookie): number {
  const time = Number(given.expires ?? given.expirationDate ?? given.expiry ?? -1);
  if (time <= 0) return -1;
  // No browser keeps a date past the year 9999, so a larger number counts milliseconds.
  return Math.min(time > lastSecondOf9999 ? time / 1000 : time, lastSecondOf9999);
}

/** The domain in the browser's own spelling: lower case, with international names in Punycode. */
function domainOf({ domain, url, hostOnly }: GivenCookie): string | undefined {
  if (!domain) return url && URL.canParse(url) ? new URL(url).hostname || undefined : undefined;
  const address = `http://${hostOf({ domain })}`;
  if (!/^(?:\[[\da-f:]+\]|[^\s/:?#@\\]+)$/i.test(hostOf({ domain })) || !URL.canParse(address))
    return undefined;
  const { hostname } = new URL(address);
  const isAddress = /^(?:[\d.]+|\[.*)$/.test(hostname);
  return !isAddress && !(hostOnly ?? !domain.startsWith(".")) ? `.${hostname}` : hostname;
}

function faultOf({ name, value, domain, path, expires, secure }: Cookie): string | undefined {
  if (/[\p{Cc};=]/u.test(name) || name + value === "") return "its name is not valid";
  if (/[\p{Cc};]/u.test(value)) return "its value holds a semicolon or a control character";
  if ((name + value).includes("\ufffd")) return "it is not UTF-8 text";
  if (Buffer.byteLength(name + value) > maxCookieBytes) return `it is over ${maxCookieBytes} bytes`;
  if (!/^\/[^\P{ASCII}\p{Cc} ;?#"<>\\]*$/u.test(path)) return "its path is not one that a URL can have";
  if (/^__(?:Secure|Host)-/.test(name) && !secure) return "its name's prefix requires `secure`";
  if (name.startsWith("__Host-") && (path !== "/" || domain.startsWith(".")))
    return "its name's prefix requires the path / and no subdomains";
  if (expires !== -1 && expires * 1000 <= Date.now())
    return `it expired on ${new Date(expires * 1000).toISOString().slice(0, 10)}`;
  return undefined;
}

/** The cookie in ATL's form, or why a browser would not take it. */
export function normalizeCookie(given: GivenCookie): Cookie | Skipped {
  const domain = domainOf(given);
  if (!domain) return skip(given, given.domain || given.url ? "its domain is not valid" : "it has no domain");
  if (given.partitionKey) return skip(given, "it is partitioned, which the inspector cannot set");
  const sameSite = sameSitePolicies.get(given.sameSite?.toLowerCase() || "unspecified");
  if (!sameSite) return skip(given, "its sameSite is not Strict, Lax or None");
  const cookie = {
    name: given.name.trim(),
    value: given.value.trim(),
    domain,
    path: given.path || "/",
    expires: expiryOf(given),
    httpOnly: given.httpOnly ?? false,
    secure: given.secure ?? false,
    sameSite,
  };
  const fault = faultOf(cookie);
  return fault ? skip(cookie, fault) : cookie;
}

export interface SortedCookies {
  cookies: Cookie[];
  skipped: Skipped[];
}

/** Parts the usable cookies from the rest. Of two with one key, the later stays. */
export function sortCookies(entries: (Cookie | Skipped)[]): SortedCookies {
  const cookies = new Map<string, Cookie>();
  const skipped: Skipped[] = [];
  for (const entry of entries) {
    if ("reason" in entry) {
      skipped.push(entry);
      continue;
    }
    const earlier = cookies.get(keyOf(entry));
    if (earlier) skipped.push(skip(earlier, "a later cookie has the same name, domain and path"));
    cookies.set(keyOf(entry), entry);
  }
  return { cookies: [...cookies.values()], skipped };
}

/** Whether the cookie belongs to this domain or one of its subdomains. */
export function isUnder(cookie: { domain: string }, domain: string): boolean {
  return `.${hostOf(cookie)}`.endsWith(`.${hostOf({ domain }).toLowerCase()}`);
}

export function isForHost({ domain }: Cookie, hostname: string): boolean {
  return domain.startsWith(".") ? `.${hostname}`.endsWith(domain) : hostname === domain;
}

export function isWithinPath(pathname: string, cookiePath: string): boolean {
  return pathname === cookiePath || pathname.startsWith(cookiePath.replace(/\/?$/, "/"));
}

/** Whether a browser would send the cookie with a request for this URL. */
export function isSentTo(cookie: Cookie, { hostname, pathname, protocol }: URL): boolean {
  return (
    isForHost(cookie, hostname) &&
    isWithinPath(pathname, cookie.path) &&
    (!cookie.secure || protocol === "https:" || /^(?:127\.0\.0\.1|(?:.+\.)?localhost)$/.test(hostname))
  );
}
