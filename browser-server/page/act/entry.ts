import { attribute, focusWindow, nextTask } from "../builtins.ts";
import { activeElement, closest, encloses, isTag } from "../dom/tree.ts";
import { codeEditorOf, fieldOf, selectBehind } from "../dom/widgets.ts";
import { Failure } from "../failure.ts";
import type { Eventually } from "../protocol.ts";
import { isPicker, takesText, valueOf } from "../read/state.ts";
import { elementOf } from "../refs/registry.ts";
import { chooseIn, setValue } from "./choose.ts";
import { edit, insertText, press, sendKey, sendPaste, withLineBreaksFor } from "./keyboard.ts";
import { focusable } from "./pointer.ts";

/** Longer text is inserted at once, not key by key. */
const maxTypedLength = 200;
const maxSliderSteps = 1000;

const hasFocus = (element: Element): boolean => encloses(element, activeElement());

const isSetDirectly = (field: Element): boolean => isTag(field, "input") && isPicker(field);

export function needsTap(element: Element): boolean {
  const field = fieldOf(element);
  return !!field && takesText(field) && !isSetDirectly(field) && !hasFocus(field);
}

export function focusOn(element: Element): void {
  const target = fieldOf(element) ?? closest(element, focusable);
  if (target && hasFocus(target)) return;
  // A canvas or a plain element hears keys through the document.
  if (target) (codeEditorOf(target) ?? (target as HTMLElement)).focus({ preventScroll: true });
  else (activeElement() as HTMLElement | null)?.blur();
  focusWindow();
}

export const focus = (key: string): void => focusOn(elementOf(key));

function placeCaret(field: Element, replace: boolean): void {
  const isPlain = isTag(field, "input") || isTag(field, "textarea");
  if (isPlain) field.select();
  else getSelection()?.selectAllChildren(field);
  if (replace) return;
  if (isPlain && field.selectionStart !== null)
    field.setSelectionRange(field.value.length, field.value.length);
  else getSelection()?.modify("move", "forward", "documentboundary");
}

async function slide(slider: Element, text: string): Promise<string | null> {
  const gap = (): number => Number(text) - Number(attribute(slider, "aria-valuenow"));
  focusOn(slider);
  for (let step = 0, before = Infinity; step < maxSliderSteps && gap() && Math.abs(gap()) < before; step++) {
    before = Math.abs(gap());
    press({ key: gap() > 0 ? "ArrowRight" : "ArrowLeft", modifiers: [] });
    await nextTask();
  }
  return gap() === 0 ? attribute(slider, "aria-valuetext") : null;
}

/** Rich editors make their own paragraphs from a paste, and may throw away those that the browser makes. */
async function takesAsPaste(editor: Element, text: string): Promise<boolean> {
  const before = valueOf(editor, "textbox");
  if (sendPaste(editor, text)) return false;
  await nextTask();
  return valueOf(editor, "textbox") !== before;
}

async function typeOut(text: string): Promise<null> {
  for (const key of text) {
    if (key === "\n" || key === "\t") edit("insertText", key);
    else press({ key, modifiers: [] });
    await nextTask();
  }
  return null;
}

function insert(field: Element, text: string, replace: boolean): Eventually<null> {
  if (!replace && text.length <= maxTypedLength) return typeOut(text);
  // Pages that filter as one types often listen for keys alone.
  const stroke = { key: "Unidentified", modifiers: [] };
  sendKey("keydown", stroke);
  if (text) insertText(field, text);
  else edit("delete");
  sendKey("keyup", stroke);
  return null;
}

async function insertInEditor(editor: Element, text: string, replace: boolean): Promise<null> {
  // Rich editors learn of the selection from an event.
  await nextTask();
  return text.includes("\n") && (await takesAsPaste(editor, text)) ? null : insert(editor, text, replace);
}

/** Gives what the control should then read, where that is not the text itself. */
export function enter(key: string, text: string, replace: boolean): Eventually<string | null> {
  const element = elementOf(key);
  const chosen = selectBehind(element) ? chooseIn(element, [text]) : null;
  if (chosen !== null) return chosen;
  const field = fieldOf(element);
  if (!field && attribute(element, "aria-valuenow") !== null) return slide(element, text);
  if (!field || !takesText(field)) {
    throw new Failure(
      "not_actionable",
      "takes no text",
      "Use `click`, `check`, `select` or `upload` for it.",
    );
  }
  if (isSetDirectly(field)) {
    setValue(field, text);
    return null;
  }
  focusOn(field);
  if (!hasFocus(field))
    throw new Failure(
      "not_actionable",
      "does not keep the focus",
      "See where the focus went with `observe`.",
    );
  const editor = codeEditorOf(field);
  if (editor) {
    editor.execCommand(replace ? "selectAll" : "goDocEnd");
    editor.replaceSelection(text, "end", "+input");
    return null;
  }
  placeCaret(field, replace);
  const isPlain = isTag(field, "input") || isTag(field, "textarea");
  return (isPlain ? insert : insertInEditor)(field, withLineBreaksFor(field, text), replace);
}
