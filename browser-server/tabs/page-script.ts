import { readFileSync } from "node:fs";
import { builtFile } from "../../core/built-file.ts";
import { isAllowedDomain } from "../../core/urls.ts";

let source: string | undefined;

export function pageScript(): string {
  return (source ??= readFileSync(builtFile("page.js"), "utf8"));
}

/**
 * What runs first in every frame. Safari cannot be asked before it follows a redirect or loads a
 * frame, so a document from a domain that is not allowed stops itself before any of it is shown or run.
 */
export function startScript(allowedDomains: string[]): string {
  if (allowedDomains.length === 0) return pageScript();
  const isAllowed = `(${isAllowedDomain.toString()})(location, ${JSON.stringify(allowedDomains)})`;
  return `if (!${isAllowed}) { stop(); document.documentElement?.remove(); location.replace("about:blank"); }\n${pageScript()}`;
}
