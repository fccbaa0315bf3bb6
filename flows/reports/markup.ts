import { escape } from "html-escaper";

/** XML or HTML that is safe as it stands. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | undefined | Content[];

/** XML 1.0 has no way to write these, not even as references. */
const unwritable = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function write(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(write).join("");
  if (content === undefined || content === false) return "";
  return escape(String(content).replace(unwritable, "\ufffd"));
}

/** A template in which every value stays text, unless it is `Markup` itself. */
export function markup(pieces: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(pieces.map((piece, index) => piece + write(contents[index])).join(""));
}
