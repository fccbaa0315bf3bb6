/** Controls that are drawn by one element and hold their value in another. */
import { attribute, bodyOf, boxOf, listOf, matches, microtask, scrolledX, styleOf } from "../builtins.ts";
import { isDrawn } from "./geometry.ts";
import { shadowOf } from "./shadows.ts";
import { closest, encloses, isTag, parentOf, queryDeep } from "./tree.ts";

const allLabels = document.getElementsByTagName("label");

/** CodeMirror 5 draws only the lines in view, and keeps its text behind this object. */
interface CodeEditor {
  getValue(): string;
  getOption(name: "readOnly"): unknown;
  execCommand(name: "selectAll" | "goDocEnd"): void;
  replaceSelection(text: string, select: "end", origin: "+input"): void;
  focus(options?: FocusOptions): void;
}

export function codeEditorOf(element: Element): CodeEditor | undefined {
  return (element as { CodeMirror?: CodeEditor }).CodeMirror;
}

/** The labels of each tree by their controls, kept only until the page's own scripts can run again. */
const labelIndexes = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

/** A control's own `labels` searches the whole document, each time. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!("labels" in element)) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  let index = labelIndexes.get(root);
  if (!index) {
    index = new Map();
    for (const label of root === document ? allLabels : root.querySelectorAll("label"))
      index.set(label.control, [...(index.get(label.control) ?? []), label]);
    labelIndexes.set(root, index);
    microtask(() => labelIndexes.clear());
  }
  return index.get(element) ?? [];
}

export const editingHosts = '[contenteditable]:not([contenteditable="false"])';
const textFields = `.CodeMirror,${editingHosts},textarea,input:not([type=hidden])`;

/** The hidden `select` that a custom list, such as Select2's, was built beside. */
export function selectBehind(widget: Element): HTMLSelectElement | undefined {
  if (isTag(widget, "select")) return widget;
  if (attribute(widget, "role") !== "combobox") return undefined;
  for (let box: Element | null = widget, up = 0; box && up < 3; box = box.parentElement, up++) {
    const before = box.previousElementSibling;
    if (before) return isTag(before, "select") && !isDrawn(before) ? before : undefined;
  }
  return undefined;
}

/** The editor or list that a library put in place of an element that it hid. */
function replacementOf(element: Element): Element | undefined {
  const next = element.nextElementSibling;
  if (!next || isDrawn(element)) return undefined;
  if (isTag(element, "select")) {
    return [next, ...next.querySelectorAll("[role=combobox]")].find((it) => selectBehind(it) === element);
  }
  if (isTag(element, "textarea") && codeEditorOf(next)) return next;
  const isEditor = matches(next, ".note-editor") || isTag(element, "textarea");
  return (isEditor && listOf(next.querySelectorAll(editingHosts)).find(isDrawn)) || undefined;
}

/** The control that a caller means by an element: what replaced it, or what a component wraps. */
export function controlMeantBy(element: Element): Element {
  const shadow = shadowOf(element);
  if (shadow && !attribute(element, "role")) {
    const inner = listOf(shadow.querySelectorAll("input,textarea,select,button,a[href]"));
    const drawn = inner.filter((control) => isDrawn(faceOf(control)));
    const only = drawn.length === 1 ? drawn[0] : drawn.find((control) => !matches(control, "button,a"));
    if (only && element.childElementCount < 20) return only;
  }
  return replacementOf(element) ?? element;
}

/** Where text aimed at an element goes: to itself, its label's control, or the one editor around or in it. */
export function fieldOf(element: Element): Element | undefined {
  const editor = closest(element, codeEditorOf) ?? closest(element, `${editingHosts},textarea,input,select`);
  if (editor) return editor;
  if (document.designMode === "on") return bodyOf(document) ?? undefined;
  if (isTag(element, "label")) return element.control ?? undefined;
  const inner = queryDeep(textFields, element).filter(isDrawn);
  return inner.every((field) => inner[0] && encloses(inner[0], field)) ? inner[0] : undefined;
}

/** What a person sees and taps for a control: its label or styled box, where the control is hidden. */
export function faceOf(element: Element): Element {
  if (!isTag(element, "input")) return element;
  const usable = isDrawn(element) && boxOf(element).right > -scrolledX();
  const style = styleOf(element);
  if (usable && style.clip === "auto" && style.pointerEvents !== "none") return element;
  const label = /^(?:checkbox|radio|file)$/.test(element.type) ? labelsOf(element).find(isDrawn) : undefined;
  return label ?? element;
}

const ownTargets = "a[href],button,input,select,textarea";

/** Whether a tap on `hit` counts as a tap on the control. */
export function answersFor(control: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (encloses(control, hit)) return true;
  const other = closest(hit, ownTargets);
  if (labelsOf(control).some((label) => encloses(label, hit) && !(other && encloses(label, other))))
    return true;
  if (other && !encloses(other, control)) return false;
  // A disabled control often lets taps through to what holds it.
  if (encloses(hit, control)) return styleOf(control).pointerEvents === "none" || isHostOf(hit, control);
  return isStyledBox(control, hit);
}

function isHostOf(host: Element, control: Element): boolean {
  return control.getRootNode() === shadowOf(host);
}

/** A decoration drawn over a field by their common wrapper, which is no taller than a field. */
function isStyledBox(control: Element, hit: Element): boolean {
  const wrapper = matches(control, "input,select") ? parentOf(control) : null;
  if (!wrapper || !encloses(wrapper, hit)) return false;
  const limit = Math.max(48, 2 * boxOf(control).height);
  return boxOf(wrapper).height <= limit && boxOf(hit).height <= limit && styleOf(control).opacity === "0";
}
