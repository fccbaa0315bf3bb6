import type { ScreenNode } from "../../../core/screen/model.ts";
import { fold, mask, shorten, tidy } from "../../../core/screen/text.ts";
import { attribute, listOf, matches, styleOf } from "../builtins.ts";
import { activeElement, closest, encloses, isElement, isTag } from "../dom/tree.ts";
import { codeEditorOf, selectBehind } from "../dom/widgets.ts";
import { placeholderOf, wordsIn } from "./names.ts";

const maxOptions = 1000;
const secureFields = new WeakSet<Element>();

/** A password stays masked after a "show password" button has turned its field into plain text. */
export function isSecure(element: Element): boolean {
  if (!isTag(element, "input")) return false;
  const secure =
    secureFields.has(element) ||
    element.type === "password" ||
    [element.name, element.id].some(
      (name) => /(?:^|[-_[.])(?:password|passwd|pwd)]?$/i.test(name) && element.type === "text",
    ) ||
    /-password/.test(attribute(element, "autocomplete") ?? "") ||
    /disc|circle|square/.test(styleOf(element).getPropertyValue("-webkit-text-security"));
  if (secure) secureFields.add(element);
  return secure;
}

export const isPicker = ({ type }: HTMLInputElement): boolean =>
  /^(?:range|color|date|time|month|week|datetime-local)$/.test(type);

export function takesText(element: Element): boolean {
  if (isTag(element, "input"))
    return !/^(?:button|submit|reset|image|checkbox|radio|file)$/.test(element.type);
  return isTag(element, "textarea") || (element as HTMLElement).isContentEditable || !!codeEditorOf(element);
}

export const labelOfOption = (option: HTMLOptionElement): string =>
  tidy(option.label || option.text || (option.parentElement?.localName === "datalist" ? option.value : ""));

function chosenIn(select: HTMLSelectElement, widget: Element): string {
  const labels = listOf(select.selectedOptions).map(labelOfOption);
  if (widget === select) return labels.join(", ");
  // A custom list holds a choice only if it also shows it.
  const shown = fold(select.nextElementSibling?.textContent ?? "");
  return labels.filter((label) => shown.includes(fold(label))).join(", ");
}

function editorText(editor: HTMLElement): string {
  // The editor's own `innerText` puts a blank line between paragraphs.
  const blocks = listOf(editor.childNodes).every(
    (node) => isElement(node) && matches(node, "p,div,h1,h2,h3,ul,ol,pre"),
  );
  const lines = (blocks ? listOf(editor.children) : [editor]).map(
    (block) => (block as HTMLElement).innerText,
  );
  return lines.map((line) => line.replace(/\u00a0/g, " ").replace(/\n+$/, "")).join("\n");
}

export function valueOf(element: Element, role: string): string | undefined {
  const select = selectBehind(element);
  if (select) return chosenIn(select, element);
  if (isTag(element, "input")) {
    if (element.files) return listOf(element.files, (file) => file.name).join(", ");
    if (!takesText(element)) return undefined;
    return isSecure(element) ? mask(element.value.length) : element.value;
  }
  if (isTag(element, "textarea")) return element.value;
  if (takesText(element)) return codeEditorOf(element)?.getValue() ?? editorText(element as HTMLElement);
  const declared = attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow");
  return declared ?? (/^(?:combobox|textbox)$/.test(role) ? wordsIn(element) : undefined);
}

function flag(element: Element, name: string): boolean | undefined {
  const value = attribute(element, name);
  return value === null ? undefined : value !== "false" && value !== "";
}

function checkedOf(element: Element, role: string): ScreenNode["checked"] {
  if (isTag(element, "input") && /^(?:checkbox|radio)$/.test(element.type)) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const name = role === "button" ? "aria-pressed" : "aria-checked";
  if (attribute(element, name) === "mixed") return "mixed";
  return flag(element, name) ?? (/checkbox|radio|switch/.test(role) ? false : undefined);
}

const userInvalid = CSS.supports("selector(:user-invalid)") ? ":user-invalid" : ":not(*)";

function invalidOf(element: Element): string | undefined {
  const { validationMessage } = element as HTMLInputElement;
  if (validationMessage && matches(element, userInvalid)) return validationMessage;
  return flag(element, "aria-invalid") ? (validationMessage ?? "") : undefined;
}

export function isDisabled(element: Element): boolean {
  return matches(element, ":disabled") || element.closest('[aria-disabled="true"]') !== null;
}

export function identifierOf(element: Element): string | undefined {
  const host = (element.getRootNode() as Partial<ShadowRoot>).host;
  const own =
    attribute(element, "data-testid") ?? attribute(element, "data-test") ?? attribute(element, "data-cy");
  return own ?? (host ? identifierOf(host) : undefined) ?? attribute(element, "id") ?? undefined;
}

function isFocused(element: Element): boolean {
  const active = activeElement();
  return active === element || (!!codeEditorOf(element) && encloses(element, active));
}

function fieldState(element: Element, role: string, maxLength: number): Partial<ScreenNode> {
  const field = element as HTMLInputElement;
  const list = selectBehind(element) ?? (isTag(element, "input") ? element.list : null);
  const value = valueOf(element, role);
  const editable = takesText(element);
  const readOnly =
    field.readOnly || flag(element, "aria-readonly") || !!codeEditorOf(element)?.getOption("readOnly");
  return {
    value: value && shorten(value, maxLength),
    placeholder: placeholderOf(element) || undefined,
    options: list ? listOf(list.options).slice(0, maxOptions).map(labelOfOption) : undefined,
    invalid: invalidOf(element),
    // A list that opens from a read-only field can still be chosen from.
    readOnly: (editable && readOnly && role !== "combobox") || undefined,
    required: field.required || flag(element, "aria-required") || undefined,
    secure: isSecure(element) || undefined,
    editable: editable || undefined,
  };
}

function hrefOf(element: Element): string | undefined {
  if (!isTag(element, "a") && !isTag(element, "area")) return undefined;
  const href = element.href as string | SVGAnimatedString;
  return shorten(typeof href === "string" ? href : href.baseVal, 2000) || undefined;
}

/** A control's value and states. */
export function stateOf(element: Element, role: string, maxValueLength: number): Partial<ScreenNode> {
  const details = isTag(element, "summary") ? closest(element, "details") : null;
  return {
    identifier: identifierOf(element),
    href: hrefOf(element),
    checked: role === "link" ? undefined : checkedOf(element, role),
    expanded: details ? (details as HTMLDetailsElement).open : flag(element, "aria-expanded"),
    selected: flag(element, "aria-selected") || flag(element, "aria-current") || undefined,
    disabled: isDisabled(element) || undefined,
    focused: isFocused(element) || undefined,
    ...(role === "link" || role === "button" ? undefined : fieldState(element, role, maxValueLength)),
  };
}
