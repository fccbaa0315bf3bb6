import { AtlError } from "./errors.ts";
import { hiddenMark } from "./screen/text.ts";
import type { Settings } from "./settings.ts";

const hostAndPort = /^[^/:?#]+:\d+(?:[/?#]|$)/;
const localHost = /^(?:localhost|[\d.]+|\[[\da-f:]+\])(?:[:/?#]|$)/i;

/** Reads a URL as an address bar would: `example.com` and `localhost:3000` get a scheme. */
export function parseUrl(typed: string): URL {
  const text = typed.trim();
  const hasScheme =
    URL.canParse(text) && (!hostAndPort.test(text) || /^(?:tel|sms|javascript|file):/i.test(text));
  const whole = hasScheme ? text : `${localHost.test(text) ? "http" : "https"}://${text}`;
  if (!text.startsWith("/") && URL.canParse(whole)) return new URL(whole);
  throw new AtlError(
    "bad_request",
    "The URL is not valid.",
    "Give a whole URL, such as https://example.com/.",
  );
}

export function isAllowedDomain({ protocol, hostname }: URL, domains: string[]): boolean {
  if (domains.length === 0 || !/^(?:http|ws)s?:$/.test(protocol)) return true;
  const host = hostname.replace(/\.$/, "");
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}

/** The URL to open, or `forbidden` if its scheme or domain is not allowed. */
export function openableUrl(typed: string, settings: Settings): URL {
  const url = parseUrl(typed);
  const scheme = url.protocol.slice(0, -1);
  if ((scheme === "file" || scheme === "javascript") && !settings.allowedSchemes.includes(scheme)) {
    throw new AtlError(
      "forbidden",
      `${scheme}: URLs are refused.`,
      `Start ATL with --allow-scheme ${scheme} to allow them.`,
    );
  }
  if (!isAllowedDomain(url, settings.allowedDomains)) {
    throw new AtlError(
      "forbidden",
      `${url.hostname} is not an allowed domain.`,
      `Allowed: ${settings.allowedDomains.join(", ")}.`,
    );
  }
  return url;
}

/** Hides the password of each `user:password@host` in a text. */
export function withoutUrlPasswords(text: string): string {
  return text.replace(/(:\/\/[^\s/:@]*:)[^\s/]*@/g, `$1${hiddenMark}@`);
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** A WebDriver server's URL, in the parts that webdriverio takes. */
export function webDriverAddress({ protocol, hostname, port, pathname }: URL): {
  protocol: string;
  hostname: string;
  port: number;
  path: string;
} {
  return {
    protocol: protocol.slice(0, -1),
    hostname,
    port: Number(port || (protocol === "https:" ? 443 : 80)),
    path: pathname,
  };
}
