import { shorten, tidy } from "../../../core/screen/text.ts";
import { attribute, matches, styleOf } from "../builtins.ts";
import { childrenOf, isElement, isTag, isText, parentOf } from "../dom/tree.ts";
import { labelsOf, selectBehind } from "../dom/widgets.ts";
import { controls } from "./roles.ts";

const maxNameLength = 300;
const glyphs = /\p{Co}/gu;
const wordless = /^(?:script|style|noscript|template|select|textarea|input|datalist)$/;
/** Icon fonts that draw a word, such as "delete", as a picture. */
const ligatureFonts = /material-(?:icons|symbols)/;

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export const hasLetters = (text: string): boolean => /\p{L}/u.test(text);

/** Icon fonts' private glyphs mean nothing outside their font. */
export const cleaned = (text: string): string => tidy(text.replace(glyphs, ""));

function gatherWords(element: Element, drawn: boolean): string {
  let words = "";
  const children = childrenOf(element);
  for (let index = 0; index < children.length && words.length < 4 * maxNameLength; index++) {
    const child = children[index] as Node;
    if (isText(child)) words += child.data.replace(/\s+/g, " ");
    if (!isElement(child) || wordless.test(child.localName)) continue;
    const { display, visibility } = styleOf(child);
    if (drawn && (display === "none" || visibility === "hidden")) continue;
    const own = attribute(child, "aria-label") ?? attribute(child, "alt");
    const isIcon = ligatureFonts.test(attribute(child, "class") ?? "");
    const inner = own ?? (isIcon ? "" : gatherWords(child, drawn));
    const flows = own === null && /^(?:inline|contents)$/.test(display) && child.localName !== "br";
    words += flows ? inner : ` ${inner} `;
  }
  return words;
}

/** The words inside an element. Of one that is not drawn, the words that it would show. */
export function wordsIn(element: Element): string {
  const drawn = element.childElementCount > 0 && styleOf(element).visibility === "visible";
  return shorten(cleaned(gatherWords(element, drawn)), maxNameLength);
}

function labellers(element: Element): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = attribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

/** A `label` that was put just before a field, or before its wrapper, but never tied to it. */
function looseLabel(field: Element): Element[] {
  for (let box: Element | null = field, up = 0; box && up < 3; box = parentOf(box), up++) {
    for (let before = box.previousElementSibling; before; before = before.previousElementSibling) {
      if (isTag(before, "label")) return before.control ? [] : [before];
      if (matches(before, controls) || before.querySelector(controls) || hasWords(before.textContent))
        return [];
    }
  }
  return [];
}

const isField = (role: string): boolean =>
  /^(?:textbox|searchbox|combobox|listbox|slider|spinbutton|file|color|date|time|month|week)/.test(role);

/** The elements whose words are a control's name, and so need no line of their own. */
export function captionsOf(element: Element, role: string): Element[] {
  const field = selectBehind(element) ?? element;
  const named = labellers(field);
  if (named.length > 0) return named;
  const labels = labelsOf(field);
  if (labels.length > 0) return labels;
  if (isField(role)) return looseLabel(field);
  const after = /^(?:checkbox|radio)$/.test(role) ? field.nextElementSibling : null;
  return after && isTag(after, "label") && !after.control ? [after] : [];
}

const iconClass =
  /(?:^|\s)(?:fa|bi|glyphicon|mdi|ion|ti|ri|bx|la|pi|icon|lucide|feather|[a-z]+-icon)-([a-z][\w-]*)/g;
const iconStyle = /^(?:fw|lg|sm|xs|solid|regular|light|brands|spin|only|left|right|button|wrapper)$/;
const layoutClass =
  /\d|^(?:btn|button|icon|fa[srlb]?|active|flex|block|link|item|row|col|[a-z]{1,2})(?:-|$)|[:_]/;

function iconName(icon: Element): string | undefined {
  const classes = attribute(icon, "class") ?? "";
  if (ligatureFonts.test(classes)) return icon.textContent.trim();
  const drawing =
    icon.localName === "use" ? (attribute(icon, "href") ?? attribute(icon, "xlink:href")) : null;
  const picture = isTag(icon, "img")
    ? /([a-z][a-z_-]{2,30})\.\w+$/i.exec(attribute(icon, "src") ?? "")
    : null;
  return (
    attribute(icon, "title") ??
    attribute(icon, "data-icon") ??
    (icon.localName.endsWith("-icon") ? attribute(icon, "name") : null) ??
    drawing?.split("#")[1]?.replace(/^icon-/, "") ??
    picture?.[1] ??
    [...classes.matchAll(iconClass)].map((match) => match[1]).find((name) => name && !iconStyle.test(name))
  );
}

function iconOf(element: Element): string | undefined {
  const icons = [element, ...[...element.querySelectorAll("*")].slice(0, 8)];
  return icons.map(iconName).find(Boolean);
}

/** A guess at what a wordless control is for, from its icon or else its own class. */
function hintOf(element: Element): string {
  const fromIcon = iconOf(element);
  const classes = (attribute(element, "class") ?? "")
    .split(/\s+/)
    .map((name) => name.replace(/^(?:btn|ql)-/, ""));
  const hint = fromIcon ?? classes.find((name) => name && !layoutClass.test(name));
  const variant = !fromIcon && hint && isTag(element, "button") ? element.value : "";
  return tidy(`${hint ?? ""} ${variant}`.replace(/[-_]/g, " "));
}

/** Words that a style sheet puts in an element. */
function generatedWords(element: Element): string {
  const words = ["::before", "::after"].map(
    (part) => /^"(.*)"$/.exec(styleOf(element, part).content)?.[1] ?? "",
  );
  // An icon font may draw a single letter as a picture.
  return /\p{L}{2}/u.test(words.join(" ")) ? cleaned(words.join(" ")) : "";
}

function contentName(element: Element): string {
  if (!isTag(element, "input"))
    return attribute(element, "alt") ?? (wordsIn(element) || generatedWords(element));
  if (/^(?:submit|reset)$/.test(element.type)) return element.value || element.type;
  return element.type === "button" ? element.value : element.alt;
}

/** What a picture or a progress bar says; nothing for other elements. */
export function wordsForPicture(element: Element): string {
  const tag = element.localName;
  const role = attribute(element, "role");
  if (tag === "img" || tag === "svg" || role === "img")
    return cleaned(attribute(element, "alt") ?? attribute(element, "aria-label") ?? "");
  if (tag !== "progress" && tag !== "meter" && role !== "progressbar") return "";
  const value = attribute(element, "aria-valuenow") ?? attribute(element, "value");
  const most = attribute(element, "aria-valuemax") ?? attribute(element, "max") ?? (role ? 100 : 1);
  return tidy(`${declaredName(element) || "progress"} ${value === null ? "" : `${value} of ${most}`}`);
}

export function placeholderOf(element: Element): string {
  const names = ["placeholder", "aria-placeholder", "data-placeholder"];
  return tidy(names.map((name) => attribute(element, name)).find(Boolean) ?? "");
}

export function declaredName(element: Element): string {
  return labellers(element).map(wordsIn).join(" ").trim() || cleaned(attribute(element, "aria-label") ?? "");
}

/** The accessible name, eked out with hints; and the visible words, where they say something else. */
export function namesOf(
  element: Element,
  role: string,
  captions: Element[],
): { name: string; text?: string } {
  const field = selectBehind(element) ?? element;
  const content = isField(role) ? "" : contentName(element);
  const given = declaredName(field) || captions.map(wordsIn).join(" ").trim();
  if (given) return hasWords(content) && content !== given ? { name: given, text: content } : { name: given };
  // A count on a badge does not say what it counts.
  const icon = /^\d+\+?$/.test(content) && element.firstElementChild ? iconOf(element) : undefined;
  if (icon) return { name: `${icon} ${content}`, text: content };
  if (hasWords(content)) return { name: content };
  const title = cleaned(
    attribute(element, "title") ??
      attribute(element, "data-original-title") ??
      element.querySelector(":scope>title")?.textContent ??
      "",
  );
  if (isField(role)) return { name: title || placeholderOf(field) };
  if (title) return content ? { name: title, text: content } : { name: title };
  return { name: content || (isTag(element, "input") ? "" : hintOf(element)) };
}
