/** The bundle that turns a page into text. It is sent only when a command asks for that. */
import type { Extract, ExtractRequest } from "../reader-api.ts";
import { keyOf } from "./borrowed.ts";
import { render } from "./render.ts";
import { visibleCopy } from "./visible-copy.ts";

export function extract(root: Element, { format, mark }: ExtractRequest): Extract {
  const frames: string[] = [];
  const holder = visibleCopy(root, {
    keepMarkup: format === "html",
    standInFor(frame) {
      frames.push(keyOf(frame));
      return `${mark}${frames.length - 1}${mark}`;
    },
  });
  return { text: render(holder, format), frames };
}
