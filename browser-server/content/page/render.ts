import Turndown from "turndown";
import type { ContentFormat } from "../reader-api.ts";
import { Map } from "./borrowed.ts";
import { block, oneLine } from "./spacing.ts";
import { addTableRules } from "./tables.ts";

const destination = (url: string): string =>
  url.replace(/[()\s]/g, (mark) => (mark === "(" || mark === ")" ? `\\${mark}` : "%20"));

/** Turndown's own rule counts each item's earlier siblings, which is quadratic, and pads with spaces. */
function addListRule(service: Turndown): void {
  const lastNumbers = new Map<Node, number>();
  service.addRule("item", {
    filter: "li",
    replacement(content, { parentElement: list }) {
      let marker = "- ";
      if (list?.localName === "ol") {
        const number = (lastNumbers.get(list) ?? (list as HTMLOListElement).start - 1) + 1;
        lastNumbers.set(list, number);
        marker = `${number}. `;
      }
      if (content.trim() === "") return "";
      return `${marker}${content.trim().replace(/\n(?!\n)/g, `\n${" ".repeat(marker.length)}`)}\n`;
    },
  });
}

function markdownService(): Turndown {
  const service = new Turndown({ headingStyle: "atx", hr: "---", emDelimiter: "*" });
  const escape = service.escape.bind(service);
  // Inside a word an underscore marks nothing up, and names with one should stay searchable.
  service.escape = (text) =>
    escape(text)
      .replace(/([\p{L}\d])\\_(?=[\p{L}\d])/gu, "$1_")
      .replace(/<(?=[a-z/!])/gi, "\\<");
  service.addRule("heading", {
    filter: ["h1", "h2", "h3", "h4", "h5", "h6"],
    replacement: (content, { localName }) => block(`${"#".repeat(Number(localName[1]))} ${oneLine(content)}`),
  });
  service.addRule("code", {
    filter: "pre",
    replacement(_content, { textContent }) {
      const longest = (textContent.match(/`{3,}/g) ?? []).reduce(
        (most, run) => Math.max(most, run.length),
        2,
      );
      const fence = "`".repeat(longest + 1);
      return block(`${fence}\n${textContent.replace(/\n$/, "")}\n${fence}`);
    },
  });
  service.addRule("link", {
    filter: "a",
    replacement(content, link) {
      const [href, words] = [link.getAttribute("href"), oneLine(content)];
      if (!href || !words) return content;
      const markup = `[${words.replace(/(^| )#{1,6} /g, "$1")}](${destination(href)})`;
      return content.includes("\n\n") ? block(markup) : markup;
    },
  });
  service.addRule("image", {
    filter: "img",
    replacement(_content, image) {
      const alt = oneLine(image.getAttribute("alt") ?? "");
      return alt && `![${service.escape(alt)}](${destination(image.getAttribute("src") ?? "")})`;
    },
  });
  service.addRule("struck", { filter: ["del", "s"], replacement: (content) => `~~${content}~~` });
  addListRule(service);
  addTableRules(service);
  return service;
}

function textService(): Turndown {
  const service = new Turndown();
  service.escape = (text) => text;
  return service.addRule("plain", {
    filter: () => true,
    replacement(content, node) {
      const { localName, isBlock } = node as HTMLElement & { isBlock: boolean };
      if (localName === "br") return "\n";
      if (localName === "td" || localName === "th")
        return oneLine(content) + (node.nextElementSibling ? "\t" : "");
      if (/^(?:p|h\d|pre|table)$/.test(localName)) return block(content);
      return isBlock ? `\n${content}\n` : content;
    },
  });
}

/** Writes out the children of a holder that `visibleCopy` filled. */
export function render(holder: HTMLElement, format: ContentFormat): string {
  if (format === "html") return holder.innerHTML.trim();
  return (format === "markdown" ? markdownService() : textService()).turndown(holder);
}
