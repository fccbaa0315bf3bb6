import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { AtlError } from "../errors.ts";

import { isLoopback } from "./loopback.ts";

export function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

/** Compares in constant time. */
function isSameSecret(given: unknown, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return typeof given === "string" && timingSafeEqual(digest(given), digest(secret));
}

/** A name that an outside site has pointed at loopback arrives as the Host. */
export function refuseForeignHost({ host = "" }: IncomingHttpHeaders): void {
  if (isLoopback(host.replace(/:\d+$/, ""))) return;
  throw new AtlError("forbidden", "The Host header is not a loopback name.", "Use 127.0.0.1 or localhost.");
}

export function refuseWebPages({ host, origin, "sec-fetch-site": site }: IncomingHttpHeaders): void {
  const ownOrigin = origin === undefined || origin === `http://${host}`;
  const ownSite = site === undefined || site === "none" || site === "same-origin";
  if (ownOrigin && ownSite) return;
  throw new AtlError(
    "forbidden",
    "Web pages may not call ATL.",
    "Call it from a program, with no Origin header.",
  );
}

export function requireToken({ authorization = "" }: IncomingHttpHeaders, token: string): void {
  if (isSameSecret(authorization.replace(/^Bearer /i, ""), token)) return;
  throw new AtlError(
    "unauthorized",
    "The token is missing or wrong.",
    "Send `Authorization: Bearer TOKEN`, or set ATL_TOKEN.",
  );
}

export function requireKey(headers: IncomingHttpHeaders, key: string): void {
  if (isSameSecret(headers["x-atl-key"], key)) return;
  throw new AtlError(
    "unauthorized",
    "Only the local user may do this.",
    "Use `atl answer`, `atl view` or `atl stop`.",
  );
}
