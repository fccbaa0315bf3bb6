import type { Extract, ExtractRequest } from "../reader-api.ts";
import { render } from "./render.ts";
import { visibleCopy } from "./visible-copy.ts";

/** What the page script knows and this bundle does not. */
interface Lent {
  keyOf(element: Element): string;
  isSecure(element: Element): boolean;
}

export function extract(root: Element, { format, mark }: ExtractRequest, lent: Lent): Extract {
  const frames: string[] = [];
  const holder = visibleCopy(root, {
    keepMarkup: format === "html",
    isSecure: (element) => lent.isSecure(element),
    standInFor(frame) {
      frames.push(lent.keyOf(frame));
      return `${mark}${frames.length - 1}${mark}`;
    },
  });
  return { text: render(holder, format), frames };
}
