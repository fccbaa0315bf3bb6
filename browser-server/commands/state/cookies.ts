import { z } from "zod";
import { groupBy } from "../../../core/group-by.ts";
import { isHttpUrl, parseUrl } from "../../../core/urls.ts";
import { cookieFormats, parseCookieFile } from "../../state/cookie-file.ts";
import { cookieSchema, givenCookie, hostOf, isSentTo, isUnder } from "../../state/cookie.ts";
import { normalizeCookie, skippedSchema, sortCookies, type Cookie } from "../../state/cookie.ts";
import { placeAt, type Place } from "../../state/places.ts";
import { deleteCookiesWhere, knownPlaces, readCookies, writeState } from "../../state/session-state.ts";
import type { Session } from "../../tabs/session.ts";
import { definePortCommand } from "../define.ts";
import { changingState, helperTabOnIos, manyOriginsTimeout, notSet } from "./changing.ts";

const maxCookiesInCall = 10_000;

const cookieFilter = z.object({
  name: z.string().optional().describe("Only cookies of this name."),
  domain: z.string().min(1).max(260).optional().describe("Only cookies of this domain and its subdomains."),
  url: z.string().min(1).max(8192).optional().describe("Only cookies that would be sent to this URL."),
});

type CookieFilter = z.output<typeof cookieFilter> & { path?: string };

function cookieTest({ name, domain, url, path }: CookieFilter): (cookie: Cookie) => boolean {
  const address = url === undefined ? undefined : parseUrl(url);
  return (cookie) =>
    (name === undefined || cookie.name === name) &&
    (path === undefined || cookie.path === path) &&
    (domain === undefined || isUnder(cookie, domain)) &&
    (address === undefined || isSentTo(cookie, address));
}

/** Where to look. A site that is named need not have been visited, as in Safari's own profile. */
function placesFor(session: Session, { domain, url }: CookieFilter): Place[] {
  if (url !== undefined) {
    const { href, origin, pathname } = parseUrl(url);
    return isHttpUrl(href) ? [placeAt(origin, [pathname])] : [];
  }
  const known = knownPlaces(session);
  if (domain === undefined) return known;
  const related = known.filter(({ origin }) => isUnder({ domain: new URL(origin).hostname }, domain));
  return related.length > 0 ? related : [placeAt(parseUrl(`https://${hostOf({ domain })}`).origin)];
}

export const getCookies = definePortCommand({
  summary: "List the session's cookies, HttpOnly ones too.",
  params: cookieFilter,
  result: z.object({ cookies: z.array(cookieSchema) }),
  positional: ["url"],
  example: { domain: "example.com" },
  readOnly: true,
  defaultTimeout: manyOriginsTimeout,
  support: helperTabOnIos,
  async run({ port, address, deadline }, filter) {
    const session = await port.session(address.session, deadline);
    const cookies = await readCookies(session, placesFor(session, filter), deadline);
    return { cookies: cookies.filter(cookieTest(filter)) };
  },
});

export const setCookies = definePortCommand({
  summary: "Set cookies, and fail if the browser does not keep one.",
  params: z.object({
    cookies: z
      .array(givenCookie)
      .max(maxCookiesInCall)
      .describe("Each has `name` and `value`. With no `domain` or `url`, it is for the open page."),
  }),
  result: z.object({ count: z.number() }),
  example: { cookies: [{ name: "theme", value: "dark", domain: "example.com" }] },
  secret: ["cookies"],
  defaultTimeout: manyOriginsTimeout,
  support: helperTabOnIos,
  async run(context, { cookies: given }) {
    const { url } = (await context.port.screen(context.address, context.deadline)).tab;
    const placed = given.map((cookie) => ({
      ...cookie,
      url: cookie.url ?? (isHttpUrl(url) ? url : undefined),
    }));
    const { cookies, skipped: invalid } = sortCookies(placed.map(normalizeCookie));
    if (invalid.length > 0) throw notSet(invalid, { count: 0 });
    const { cookies: count, skipped } = await changingState(context, (session) =>
      writeState(session, { cookies, origins: [] }, context.deadline),
    );
    if (skipped.length > 0) throw notSet(skipped, { count });
    return { count };
  },
});

export const deleteCookies = definePortCommand({
  summary: "Delete the session's cookies: all, or those that match.",
  params: cookieFilter.extend({
    cookies: z
      .array(cookieFilter.extend({ name: z.string(), path: z.string().optional() }))
      .max(maxCookiesInCall)
      .optional()
      .describe("Only these, each by `name` and optionally `domain`, `path` or `url`."),
  }),
  result: z.object({ deleted: z.number() }),
  positional: ["name"],
  example: { name: "theme" },
  secret: ["cookies"],
  defaultTimeout: manyOriginsTimeout,
  support: helperTabOnIos,
  async run(context, { cookies, ...filter }) {
    const inFilter = cookieTest(filter);
    const listed = cookies && groupBy(cookies, ({ name }) => name);
    const chosen = (cookie: Cookie): boolean =>
      inFilter(cookie) && (!listed || (listed.get(cookie.name) ?? []).some((one) => cookieTest(one)(cookie)));
    const deleted = await changingState(context, (session) =>
      deleteCookiesWhere(session, placesFor(session, filter), chosen, context.deadline),
    );
    return { deleted };
  },
});

export const importCookies = definePortCommand({
  summary: "Add the cookies of a Playwright state, a Cookie-Editor export or a Netscape cookies.txt.",
  params: z.object({
    path: z.string().min(1).describe("The file."),
    domain: cookieFilter.shape.domain,
  }),
  result: z.object({
    format: z.enum(cookieFormats),
    imported: z.number(),
    skipped: z.array(skippedSchema).describe("Each cookie that was not imported, with the cause."),
  }),
  positional: ["path"],
  example: { path: "cookies.txt" },
  defaultTimeout: manyOriginsTimeout,
  support: helperTabOnIos,
  async run(context, { path, domain }) {
    const file = parseCookieFile(await context.files.readText(path), path);
    const wanted = (cookie: { domain?: string }): boolean =>
      domain === undefined || isUnder({ domain: cookie.domain ?? domain }, domain);
    const written = await changingState(context, (session) =>
      writeState(session, { cookies: file.cookies.filter(wanted), origins: [] }, context.deadline),
    );
    const skipped = [...file.skipped.filter(wanted), ...written.skipped];
    if (written.cookies === 0 && skipped.length > 0) throw notSet(skipped, { imported: 0 });
    return { format: file.format, imported: written.cookies, skipped };
  },
});
