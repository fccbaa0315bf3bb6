import { z } from "zod";
import { AtlError } from "../../core/errors.ts";
import { shorten } from "../../core/screen/text.ts";
import { isHttpUrl } from "../../core/urls.ts";
import { givenCookie, normalizeCookie, sortCookies, type Cookie, type Skipped } from "./cookie.ts";

const stateVersion = 1;

export interface StorageItem {
  name: string;
  value: string;
}

export interface OriginStorage {
  origin: string;
  localStorage: StorageItem[];
}

export interface State {
  cookies: Cookie[];
  origins: OriginStorage[];
}

const storedState = z.object({
  cookies: z.array(givenCookie),
  origins: z
    .array(
      z.object({
        origin: z.string(),
        localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
        indexedDB: z.array(z.unknown()).default([]),
      }),
    )
    .default([]),
});

export function badFile(file: string, cause: string, hint: string): AtlError {
  return new AtlError("bad_file", `${file} ${cause}.`, `${hint} Nothing was changed.`);
}

/** Names the field, but never quotes a value: it may be a credential. */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  return [z.core.toDotPath(issue?.path ?? []), issue?.message].filter(Boolean).join(": ");
}

export function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file, credentials and all.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    const cause = text.trim()
      ? `is not valid JSON${where}${/[\]}]\s*$/.test(text.slice(-100)) ? "" : "; it is cut short"}`
      : "is empty";
    throw badFile(file, cause, "Save or export it again.");
  }
}

export function checkVersion({ version = stateVersion }: { version?: unknown }, file: string): void {
  if (version === stateVersion) return;
  const found = shorten(JSON.stringify(version), 20);
  throw badFile(file, `has format version ${found}, and this ATL reads ${stateVersion}`, "Update ATL.");
}

/** Reads ATL's state file or Playwright's, which has no version. */
export function parseState(text: string, file: string): { state: State; skipped: Skipped[] } {
  const json = parseJson(text, file);
  if (json instanceof Object) checkVersion(json, file);
  const parsed = storedState.safeParse(json);
  if (!parsed.success) {
    const cause = `is not a storage state (${describeIssue(parsed.error)})`;
    throw badFile(file, cause, "Give a file from saveState or Playwright, or use importCookies.");
  }
  const { cookies, skipped } = sortCookies(parsed.data.cookies.map(normalizeCookie));
  const origins: OriginStorage[] = [];
  for (const { origin, localStorage, indexedDB } of parsed.data.origins) {
    const name = shorten(origin, 100);
    if (indexedDB.length > 0) skipped.push({ name, reason: "IndexedDB is not restored" });
    if (isHttpUrl(origin)) origins.push({ origin: new URL(origin).origin, localStorage });
    else skipped.push({ name, reason: "it is not an http or https origin" });
  }
  return { state: { cookies, origins }, skipped };
}

export function formatState({ cookies, origins }: State): string {
  // WebKit reports a cookie with no SameSite as None, which Chromium drops unless it is secure too.
  const portable = cookies.map((cookie) =>
    cookie.sameSite === "None" && !cookie.secure ? { ...cookie, sameSite: "Lax" } : cookie,
  );
  return `${JSON.stringify({ version: stateVersion, cookies: portable, origins }, null, 2)}\n`;
}
