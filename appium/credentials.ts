import { unescape } from "node:querystring";
import { hide, spellingsOf } from "../core/secret-text.ts";
import { loginHeaders } from "../core/url-login.ts";
import type { Capabilities } from "./capabilities.ts";

const secretName = /key|token|secret|pass|user|auth|credential|login/i;
/** Some clouds put a token in the URL's path. Its ordinary parts, such as `wd` and `hub`, are shorter. */
const minPathTokenLength = 12;

function secretsIn(value: unknown, secret: boolean): string[] {
  if (typeof value === "string") {
    if (secret) return [value];
    return URL.canParse(value) ? [new URL(value).password, ...new URL(value).searchParams.values()] : [];
  }
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => secretsIn(inner, secret || secretName.test(name)));
}

/** What an Appium URL and its capabilities hold that must not be shown. Servers quote them in their errors. */
export class Credentials {
  readonly headers: Record<string, string>;
  readonly #secrets: string[];

  constructor(url: URL, capabilities: Capabilities) {
    const [user, password] = [unescape(url.username), unescape(url.password)];
    this.headers = loginHeaders(url);
    const login = this.headers.authorization?.replace("Basic ", "") ?? "";
    const pathTokens = url.pathname.split("/").filter((part) => part.length >= minPathTokenLength);
    this.#secrets = [
      login,
      user,
      password,
      ...pathTokens,
      ...url.searchParams.values(),
      ...secretsIn(capabilities, false),
    ]
      .flatMap(spellingsOf)
      .filter((secret) => secret.length > 2);
  }

  hideIn(text: string): string {
    return hide(this.#secrets, text);
  }
}
