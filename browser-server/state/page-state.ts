import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { Call } from "../inspector/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import { hostOf, isForHost, keyOf, skip, type Cookie, type Skipped } from "./cookie.ts";
import type { StorageItem } from "./state-file.ts";

/** `expires` is in milliseconds here, and an IPv6 `domain` has no brackets. */
type ProtocolCookie = Omit<Cookie, "expires"> & { expires?: number; session: boolean };

interface StorageId {
  securityOrigin: string;
  isLocalStorage: boolean;
}

declare module "../inspector/protocol.ts" {
  interface Commands {
    "Page.getCookies": Call<Record<string, never>, { cookies: ProtocolCookie[] }>;
    "Page.setCookie": Call<{ cookie: ProtocolCookie }>;
    "Page.deleteCookie": Call<{ cookieName: string; url: string }>;
    "DOMStorage.getDOMStorageItems": Call<{ storageId: StorageId }, { entries: [string, string][] }>;
    "DOMStorage.setDOMStorageItem": Call<{ storageId: StorageId; key: string; value: string }>;
    "DOMStorage.removeDOMStorageItem": Call<{ storageId: StorageId; key: string }>;
    "DOMStorage.clearDOMStorageItems": Call<{ storageId: StorageId }>;
  }
}

/** A host's cookies, as far as the tab's document and what it loaded can see them. */
export class PageCookies {
  constructor(
    private readonly tab: Pick<Tab, "send">,
    private readonly hostname: string,
    private readonly deadline: Deadline,
  ) {}

  async read(): Promise<Cookie[]> {
    const { cookies } = await this.tab.send("Page.getCookies", {}, this.deadline);
    const all = cookies.map(
      ({ name, value, domain, path, expires, session, httpOnly, secure, sameSite }) => ({
        name,
        value,
        domain: /^[\da-f]*:/.test(domain) ? `[${domain}]` : domain,
        path,
        expires: session || !expires ? -1 : expires / 1000,
        httpOnly,
        secure,
        sameSite,
      }),
    );
    return all.filter((cookie) => isForHost(cookie, this.hostname));
  }

  /** Gives the cookies that are not there afterwards: WebKit drops some without a word. */
  async write(cookies: Cookie[]): Promise<Skipped[]> {
    if (cookies.length === 0) return [];
    this.deadline.acting();
    await Promise.all(cookies.map((cookie) => this.#set(cookie)));
    const held = new Map((await this.read()).map((cookie) => [keyOf(cookie), cookie.value]));
    return cookies
      .filter((cookie) => held.get(keyOf(cookie)) !== cookie.value)
      .map((cookie) => skip(cookie, "the browser did not keep it"));
  }

  /** Gives the cookies that went. */
  async delete(chosen: (cookie: Cookie) => boolean): Promise<Cookie[]> {
    const before = await this.read();
    let left = before;
    // WebKit deletes by name and URL, so it may hit a namesake first, or as well.
    while (left.some(chosen)) {
      this.deadline.acting();
      await Promise.all(left.filter(chosen).map((cookie) => this.#remove(cookie)));
      const after = await this.read();
      if (after.length >= left.length) {
        const names = after.filter(chosen).map(({ name }) => name);
        throw new AtlError(
          "device_error",
          `The browser kept ${names.join(", ")}.`,
          "Close the site's tabs, and try again.",
        );
      }
      left = after;
    }
    const kept = new Set(left.map(keyOf));
    await this.write(before.filter((cookie) => !chosen(cookie) && !kept.has(keyOf(cookie))));
    return before.filter(chosen);
  }

  #set({ expires, domain, ...rest }: Cookie): Promise<unknown> {
    const lifetime =
      expires < 0 ? { session: true } : { session: false, expires: Math.round(expires * 1000) };
    const cookie = { ...rest, ...lifetime, domain: domain.replace(/^\[|\]$/g, "") };
    return this.tab.send("Page.setCookie", { cookie }, this.deadline);
  }

  #remove(cookie: Cookie): Promise<unknown> {
    // The page stops responding when asked to delete a cookie with no name.
    if (cookie.name === "") return this.#set({ ...cookie, expires: 1 });
    const url = `https://${hostOf(cookie)}${cookie.path}`;
    return this.tab.send("Page.deleteCookie", { cookieName: cookie.name, url }, this.deadline);
  }
}

/** The local or session storage of an origin that the tab has open. The page's scripts play no part. */
export class PageStorage {
  readonly #storageId: StorageId;

  constructor(
    private readonly tab: Pick<Tab, "send">,
    origin: string,
    area: "local" | "session",
    private readonly deadline: Deadline,
  ) {
    this.#storageId = { securityOrigin: origin, isLocalStorage: area === "local" };
  }

  async read(): Promise<StorageItem[]> {
    const { entries } = await this.tab.send(
      "DOMStorage.getDOMStorageItems",
      { storageId: this.#storageId },
      this.deadline,
    );
    return entries.map(([name, value]) => ({ name, value }));
  }

  /** Gives the names of the items that are not there afterwards, as when the quota is full. */
  async write(items: StorageItem[]): Promise<string[]> {
    if (items.length === 0) return [];
    this.deadline.acting();
    // Unless the page holds the storage open, WebKit loads all of it again for each item.
    const area = this.#storageId.isLocalStorage ? "localStorage" : "sessionStorage";
    await this.tab.send("Runtime.evaluate", { expression: `${area}.length` }, this.deadline);
    const wanted = new Map(items.map(({ name, value }) => [name, value]));
    await Promise.all(
      Array.from(wanted, ([key, value]) =>
        this.tab
          .send("DOMStorage.setDOMStorageItem", { storageId: this.#storageId, key, value }, this.deadline)
          .catch(ignoring("device_error")),
      ),
    );
    for (const { name, value } of await this.read()) if (wanted.get(name) === value) wanted.delete(name);
    return [...wanted.keys()];
  }

  async remove(key: string): Promise<void> {
    this.deadline.acting();
    await this.tab.send(
      "DOMStorage.removeDOMStorageItem",
      { storageId: this.#storageId, key },
      this.deadline,
    );
  }

  async clear(): Promise<void> {
    this.deadline.acting();
    await this.tab.send("DOMStorage.clearDOMStorageItems", { storageId: this.#storageId }, this.deadline);
  }
}
