/** Neither the inspector nor Safari's list of pages tells of a URL that changes within a document. */
import { listen, navigationApi, wrap } from "./builtins.ts";

let onMove = (): void => {};
let onLeave = (): void => {};
const moved = (): void => onMove();
const left = (): void => onLeave();

/** At document start, as routers keep their own copies of these. */
export function noticeMoves(): void {
  for (const name of ["pushState", "replaceState"] as const)
    wrap(History.prototype, name, (call, args) => (call(...args), moved()));
}

/** The URL once it differs from this one; null if the document is left first. */
export function nextUrl(known: string): Promise<string | null> {
  for (const type of ["popstate", "hashchange"]) listen(window, type, moved, true);
  if (navigationApi)
    for (const type of ["currententrychange", "navigatesuccess"]) listen(navigationApi, type, moved);
  listen(window, "pagehide", left, true);
  return new Promise((resolve) => {
    onLeave = () => resolve(null);
    onMove = () => {
      if (location.href !== known) resolve(location.href);
    };
    onMove();
  });
}
