import { withoutFragment } from "../../core/fragments.ts";
import type { Tab } from "../tabs/tab.ts";

const cameFromOwnSite = new WeakSet<Tab>();

const hostnameOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : "");

/** WebKit hides SameSite cookies, from the inspector too, in a document that another site led to. */
export function seesSameSiteCookies(tab: Tab): boolean {
  return cameFromOwnSite.has(tab);
}

export function followArrivals(tab: Tab): void {
  let coming = false;
  tab.onProtocol("Network.requestWillBeSent", ({ request: { url }, type, redirectResponse }) => {
    if (type !== "Document" || url !== tab.navigation.latest.url) return;
    const isFirstPage = tab.navigation.documents === 0 && tab.page.navigate !== undefined && !tab.page.opener;
    const isReload = withoutFragment(url) === withoutFragment(tab.url);
    if (redirectResponse) coming &&= hostnameOf(url) === hostnameOf(redirectResponse.url);
    else
      coming = isReload ? cameFromOwnSite.has(tab) : isFirstPage || hostnameOf(url) === hostnameOf(tab.url);
  });
  tab.on("document", () => {
    if (coming) cameFromOwnSite.add(tab);
    else cameFromOwnSite.delete(tab);
    coming = false;
  });
}
