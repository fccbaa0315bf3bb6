import { attribute, focusWindow, nextTask } from "../builtins.ts";
import { activeElement, closest, encloses, isTag } from "../dom/tree.ts";
import { codeEditorOf, fieldOf, selectBehind } from "../dom/widgets.ts";
import { Failure } from "../failure.ts";
import { isPicker, takesText, valueOf } from "../read/state.ts";
import { elementOf } from "../refs/registry.ts";
import { chooseIn, setValue } from "./choose.ts";
import { edit, insertText, press, sendKey, sendPaste } from "./keyboard.ts";
import { focusable } from "./pointer.ts";

/** Longer text is inserted at once, not key by key. */
const maxTypedLength = 200;
const maxSliderSteps = 1000;

const hasFocus = (element: Element): boolean => encloses(element, activeElement());

const isSetDirectly = (field: Element): boolean => isTag(field, "input") && isPicker(field);

export function needsTap(key: string): boolean {
  const field = fieldOf(elementOf(key));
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

async function slide(slider: Element, text: string): Promise<void> {
  const gap = (): number => Number(text) - Number(attribute(slider, "aria-valuenow"));
  focusOn(slider);
  for (let step = 0, before = Infinity; step < maxSliderSteps && gap() && Math.abs(gap()) < before; step++) {
    before = Math.abs(gap());
    press({ key: gap() > 0 ? "ArrowRight" : "ArrowLeft", modifiers: [] });
    await nextTask();
  }
}

/** Rich editors make their own paragraphs from a paste, and may throw away those that the browser makes. */
async function takesAsPaste(field: Element, text: string): Promise<boolean> {
  if (isTag(field, "textarea")) return false;
  const before = valueOf(field, "textbox");
  if (sendPaste(field, text)) return false;
  await nextTask();
  return valueOf(field, "textbox") !== before;
}

async function insert(field: Element, text: string, replace: boolean): Promise<void> {
  // A one-line field would take a line break for Enter, and submit its form.
  const characters = isTag(field, "input") ? text.replace(/\r?\n/g, " ") : text.replace(/\r\n/g, "\n");
  if (characters.includes("\n") && (await takesAsPaste(field, characters))) return;
  if (!replace && characters.length <= maxTypedLength) {
    for (const key of characters) {
      if (key === "\n" || key === "\t") edit("insertText", key);
      else press({ key, modifiers: [] });
      await nextTask();
    }
    return;
  }
  // Pages that filter as one types often listen for keys alone.
  const stroke = { key: "Unidentified", modifiers: [] };
  sendKey("keydown", stroke);
  if (characters) insertText(field, characters);
  else if (replace) edit("delete");
  sendKey("keyup", stroke);
}

/** Gives what the control should then read, where that is not the text itself. */
export async function enter(key: string, text: string, replace: boolean): Promise<string | null> {
  const element = elementOf(key);
  const chosen = selectBehind(element) ? chooseIn(element, [text]) : null;
  if (chosen !== null) return chosen;
  const field = fieldOf(element);
  if (!field && attribute(element, "aria-valuenow") !== null) {
    await slide(element, text);
    return attribute(element, "aria-valuenow") === text ? attribute(element, "aria-valuetext") : null;
  }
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
  // Rich editors learn of the selection from an event.
  if (!isTag(field, "input") && !isTag(field, "textarea")) await nextTask();
  await insert(field, text, replace);
  return null;
}
