import { shorten, tidy } from "../../../core/screen/text.ts";
import type { SearchResult } from "../reader-api.ts";

/** From the surest sign of a result's title to the weakest; the first that finds any decides. */
const titleLinks = [
  "a.result__a",
  ":is(h2, h3, h4) a[href], a[href]:has(h2, h3, h4)",
  ":is(li, article, main) a[href]",
];
const notResults = "nav, header, footer, aside, .result--ad";
const maxSnippetChars = 300;

/** Engines send clicks through a page of their own, with the real address in its query. */
function destinationOf(link: HTMLAnchorElement): string {
  const site = (host: string): string => host.split(".").slice(-2).join(".");
  if (site(link.hostname) !== site(location.hostname) && !link.search.includes("uddg=")) return link.href;
  return (
    [...new URLSearchParams(link.search).values()].find((value) => /^https?:\/\//.test(value)) ?? link.href
  );
}

/** The words around a title, as far as they belong to no other result. */
function snippetOf(link: HTMLElement, others: HTMLElement[], title: string): string {
  let box = link;
  const isShared = (parent: Element): boolean =>
    parent === document.body || others.some((other) => parent.contains(other));
  while (box.parentElement && !isShared(box.parentElement)) box = box.parentElement;
  const words = (box.querySelector<HTMLElement>("[class*=snippet]") ?? box).innerText;
  return shorten(tidy(tidy(words).replace(title, (whole, at) => (at === 0 ? "" : whole))), maxSnippetChars);
}

export function searchResults(limit: number): SearchResult[] {
  const isResult = (link: Element): link is HTMLAnchorElement =>
    link instanceof HTMLAnchorElement &&
    link.protocol.startsWith("http") &&
    !link.closest(notResults) &&
    link.getClientRects().length > 0;
  const links =
    titleLinks
      .map((selector) => [...document.querySelectorAll(selector)].filter(isResult))
      .find(({ length }) => length > 0) ?? [];
  const results = new Map<string, SearchResult>();
  for (const [index, link] of links.entries()) {
    const [url, title] = [
      destinationOf(link),
      tidy((link.querySelector<HTMLElement>("h2, h3, h4") ?? link).innerText),
    ];
    if (results.size === limit) break;
    if (!title || results.has(url)) continue;
    const neighbours = [links[index - 1], links[index + 1]].filter((other) => other !== undefined);
    results.set(url, { title, url, snippet: snippetOf(link, neighbours, title) });
  }
  return [...results.values()];
}
