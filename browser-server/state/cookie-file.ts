import { z } from "zod";
import { counted } from "../../core/screen/text.ts";
import { givenCookie, normalizeCookie, skip, sortCookies } from "./cookie.ts";
import type { Cookie, Skipped, SortedCookies } from "./cookie.ts";
import { badFile, checkVersion, describeIssue, parseJson } from "./state-file.ts";

export const cookieFormats = ["playwright", "cookie-editor", "netscape"] as const;

export interface CookieFile extends SortedCookies {
  format: (typeof cookieFormats)[number];
}

const formatsHint = "Give a Playwright state, a Cookie-Editor JSON export or a Netscape cookies.txt.";
const httpOnlyMark = "#HttpOnly_";
const flag = /^(?:true|false)$/i;

const named = z.object({ name: z.string(), domain: z.string().optional().catch(undefined) });
const wrapped = z.object({ version: z.unknown().optional(), cookies: z.array(z.unknown()) });

function fromJsonEntry(entry: unknown, index: number, file: string): Cookie | Skipped {
  const parsed = givenCookie.safeParse(entry);
  if (parsed.success) return normalizeCookie(parsed.data);
  const identity = named.safeParse(entry);
  if (identity.success) return skip(identity.data, describeIssue(parsed.error));
  throw badFile(file, `has an entry, number ${index + 1}, that is not a cookie with a name`, formatsHint);
}

function fromJson(json: unknown, file: string): CookieFile {
  const read = (entries: unknown[]): SortedCookies =>
    sortCookies(entries.map((entry, index) => fromJsonEntry(entry, index, file)));
  if (Array.isArray(json)) return { format: "cookie-editor", ...read(json) };
  const state = wrapped.safeParse(json);
  if (!state.success) {
    const encrypted = z.object({ data: z.string() }).safeParse(json).success;
    throw badFile(file, encrypted ? "is an encrypted export" : "has no list of cookies", formatsHint);
  }
  checkVersion(state.data, file);
  return { format: "playwright", ...read(state.data.cookies) };
}

function fromNetscapeLine(line: string, number: number, file: string): Cookie | Skipped {
  const httpOnly = line.startsWith(httpOnlyMark);
  const fields = line.slice(httpOnly ? httpOnlyMark.length : 0).split("\t");
  // An empty value may have lost its tab to an editor that trims lines.
  const [domain, subdomains = "", path, secure = "", expires = "", name, value = "", ...extra] = fields;
  const refuse = (cause: string): Error =>
    badFile(file, `is neither JSON nor a cookies.txt: line ${number} ${cause}`, formatsHint);
  if (name === undefined || extra.some(Boolean))
    throw refuse(`has ${counted(fields.length, "tab-separated field")}, not 7`);
  if (!flag.test(subdomains) || !flag.test(secure)) throw refuse("needs TRUE or FALSE in fields 2 and 4");
  if (!/^(?:-?\d+(?:\.\d+)?)?$/.test(expires)) throw refuse("needs seconds since 1970 in field 5");
  return normalizeCookie({
    name,
    value,
    domain,
    path,
    expires: Number(expires),
    hostOnly: subdomains.toLowerCase() === "false",
    secure: secure.toLowerCase() === "true",
    httpOnly,
  });
}

function fromNetscape(text: string, file: string): CookieFile {
  const entries = text.split(/\r\n?|\n/).flatMap((raw, index) => {
    const line = raw.trimStart();
    const isComment = line.startsWith("#") && !line.startsWith(httpOnlyMark);
    return line === "" || isComment ? [] : [fromNetscapeLine(line, index + 1, file)];
  });
  return { format: "netscape", ...sortCookies(entries) };
}

/** A file whose structure is broken is refused whole; a cookie that cannot be used is only skipped. */
export function parseCookieFile(text: string, file: string): CookieFile {
  const parsed = /^\s*[[{]/.test(text) ? fromJson(parseJson(text, file), file) : fromNetscape(text, file);
  if (parsed.cookies.length + parsed.skipped.length === 0)
    throw badFile(file, "holds no cookies", "Export them again while the site is open.");
  return parsed;
}
