import { mask } from "../../../core/screen/text.ts";
import {
  attribute,
  childrenOf,
  isElement,
  isSecure,
  isTag,
  isText,
  listOf,
  parentOf,
  styleOf,
} from "./borrowed.ts";
import { hidesAll, hidesText } from "./visibility.ts";

export interface CopyOptions {
  /** Keep the page's own tags, in place of only those that mean something in text. */
  keepMarkup: boolean;
  /** The text that takes a frame's place. */
  standInFor(frame: Element): string;
}

const unread =
  /^(?:head|script|style|template|noscript|title|desc|defs|metadata|canvas|video|audio|object|embed)$/;
const blockTags = /^(?:h[1-6]|p|ul|ol|li|blockquote|pre|hr)$/;
const inlineTags = /^(?:a|img|br|b|strong|i|em|code|del|s)$/;
const tableTags = /^(?:table|caption|thead|tbody|tfoot|tr|td|th)$/;
const textAttributes = ["alt", "colspan", "rowspan", "start"];
const markupAttributes = [
  ...textAttributes,
  "id",
  "class",
  "role",
  "title",
  "name",
  "type",
  "aria-label",
  "data-testid",
];

function laysOutPage(table: HTMLTableElement): boolean {
  const plain = /^(?:presentation|none)$/.test(attribute(table, "role") ?? "");
  return plain || table.rows.length < 2 || table.querySelector("table") !== null;
}

/** The words that a form control shows; undefined for other elements. */
function shownValue(element: Element): string | undefined {
  if (isTag(element, "select")) return listOf(element.selectedOptions, ({ label }) => label).join(", ");
  if (isTag(element, "textarea")) return element.value;
  if (!isTag(element, "input")) return undefined;
  if (element.type === "checkbox" || element.type === "radio") return element.checked ? "☑" : "☐";
  if (element.type === "file") return listOf(element.files ?? [], ({ name }) => name).join(", ");
  return isSecure(element) ? mask(element.value.length) : element.value;
}

/** Copies into a document with no window, where nothing loads or runs. No markup is parsed, which a CSP may forbid. */
class Copier {
  readonly inert = document.implementation.createHTMLDocument("");

  constructor(private readonly options: CopyOptions) {}

  copy(element: Element, into: Element, inDataTable: boolean): void {
    // A form's fields shadow its properties.
    const tag = typeof element.localName === "string" ? element.localName : "form";
    if (unread.test(tag)) return;
    const style = styleOf(element);
    if (hidesAll(element, style)) return;
    const isData = isTag(element, "table") ? !laysOutPage(element) : inDataTable;
    const copy = this.#shell(element, this.#tagFor(tag, style.display, isData), into);
    if (tag === "iframe" || tag === "frame") {
      if (style.visibility === "visible") copy.append(this.options.standInFor(element));
      return;
    }
    const value = shownValue(element);
    if (value === undefined) this.#copyChildren(element, style, copy, isData);
    else if (style.visibility !== "visible") return;
    else if (copy.localName === "input") copy.setAttribute("value", value);
    else copy.append(value && ` ${value} `);
    if (tag === "br" && into.closest("pre")) copy.replaceWith("\n");
    if (tag === "img" && style.visibility !== "visible") copy.remove();
    if (tag === "button" && !this.options.keepMarkup) into.append(" ");
  }

  /** Undefined for an element that adds nothing to its text. */
  #tagFor(tag: string, display: string, inDataTable: boolean): string | undefined {
    const inline = /^(?:inline|contents|ruby|math)/.test(display);
    if (this.options.keepMarkup) {
      if (/^(?:html|body|slot)$/.test(tag)) return undefined;
      return /^[a-z][a-z\d-]*$/.test(tag) && !tag.endsWith("frame") ? tag : "div";
    }
    if (tableTags.test(tag)) return inDataTable ? tag : "div";
    if (blockTags.test(tag) || inlineTags.test(tag)) return tag;
    return inline && !tag.endsWith("frame") ? undefined : "div";
  }

  #shell(element: Element, tag: string | undefined, into: Element): Element {
    if (tag === undefined) return into;
    const copy = into.appendChild(this.inert.createElement(tag));
    for (const name of this.options.keepMarkup
      ? markupAttributes
      : /^(?:img|t[dh]|ol)$/.test(tag)
        ? textAttributes
        : []) {
      const value = attribute(element, name);
      if (value !== null) copy.setAttribute(name, value);
    }
    if (isTag(element, "a") && /^(?:https?|mailto|tel):/.test(element.href))
      copy.setAttribute("href", this.#address(element.href));
    if (isTag(element, "img") && element.currentSrc.startsWith("http"))
      copy.setAttribute("src", element.currentSrc);
    return copy;
  }

  /** Links within the page stay short. */
  #address(href: string): string {
    const [page = ""] = location.href.split("#");
    return document.defaultView === top && href.startsWith(`${page}#`) ? href.slice(page.length) : href;
  }

  #copyChildren(element: Element, style: CSSStyleDeclaration, copy: Element, inDataTable: boolean): void {
    const closed = isTag(element, "details") && !element.open;
    let showsText: boolean | undefined;
    for (const child of listOf(childrenOf(element))) {
      if (closed && child.nodeName !== "SUMMARY") continue;
      if (isText(child)) {
        if (child.data.trim() === "" || (showsText ??= !hidesText(style)))
          this.#addText(child.data, style, copy);
      } else if (isElement(child)) this.copy(child, copy, inDataTable);
    }
  }

  #addText(text: string, style: CSSStyleDeclaration, copy: Element): void {
    const breaksLines =
      text.includes("\n") && !this.options.keepMarkup && /^(?:pre|break)/.test(style.whiteSpace);
    if (!breaksLines || copy.closest("pre")) return copy.append(text);
    for (const [index, line] of text.split("\n").entries()) {
      if (index > 0) copy.append(this.inert.createElement("br"));
      copy.append(line);
    }
  }
}

/** A holder with a copy of what a person can read in the element, through open shadow roots. */
export function visibleCopy(root: Element, options: CopyOptions): HTMLElement {
  const copier = new Copier(options);
  const holder = copier.inert.createElement("div");
  let outer: Element | null = root;
  while (outer && !hidesAll(outer, styleOf(outer))) outer = parentOf(outer);
  if (!outer) copier.copy(root, holder, false);
  holder.normalize();
  return holder;
}
