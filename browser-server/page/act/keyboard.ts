/** A keyboard, imitated with page events and the editing commands that its keys stand for. */
import type { KeyStroke } from "../../../core/screen/keys.ts";
import { dispatch, matches } from "../builtins.ts";
import { isDrawn } from "../dom/geometry.ts";
import { activeElement, isTag, queryDeep } from "../dom/tree.ts";
import { takesText } from "../read/state.ts";
import { focusable } from "./pointer.ts";
import { scroll } from "./scroll.ts";

const keyCodes: Record<string, number | undefined> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  " ": 32,
  Meta: 91,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  Insert: 45,
  Delete: 46,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
};

const caretMoves: Record<string, [string, string] | undefined> = {
  ArrowLeft: ["backward", "character"],
  ArrowRight: ["forward", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};

const shortcuts: Record<string, string | undefined> = {
  a: "selectAll",
  z: "undo",
  c: "copy",
  x: "cut",
  v: "paste",
};

const isCharacter = (key: string): boolean => /^.$/su.test(key);

function codesOf(key: string): { code: string; keyCode: number } {
  if (/^[a-z\d]$/i.test(key)) {
    const upper = key.toUpperCase();
    return { code: `${/\d/.test(key) ? "Digit" : "Key"}${upper}`, keyCode: upper.charCodeAt(0) };
  }
  const functionKey = /^F\d+$/.test(key) ? 111 + Number(key.slice(1)) : 0;
  return { code: key === " " ? "Space" : isCharacter(key) ? "" : key, keyCode: keyCodes[key] ?? functionKey };
}

export function sendKey(type: "keydown" | "keypress" | "keyup", { key, modifiers }: KeyStroke): boolean {
  const { code, keyCode } = codesOf(key);
  const charCode = type === "keypress" ? (key === "Enter" ? keyCode : (key.codePointAt(0) ?? 0)) : 0;
  const held = (modifier: KeyStroke["modifiers"][number]): boolean => modifiers.includes(modifier);
  const target = activeElement() ?? document.documentElement;
  // WebKit scrolls the page for a made-up space, even in a field, so only the page's listeners get its code.
  const wouldScroll = charCode === keyCodes[" "] && takesText(target);
  const event = new KeyboardEvent(type, {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    key,
    code,
    charCode: wouldScroll ? 0 : charCode,
    keyCode: charCode || keyCode,
    which: charCode || keyCode,
    shiftKey: held("Shift"),
    ctrlKey: held("Control"),
    altKey: held("Alt"),
    metaKey: held("Meta"),
  });
  if (wouldScroll) Object.defineProperty(event, "charCode", { value: charCode });
  return dispatch(target, event);
}

/** Gives whether the page left the paste to the browser. */
export function sendPaste(target: Element, text: string, clipboardData = new DataTransfer()): boolean {
  if (text) clipboardData.setData("text/plain", text);
  const init = { bubbles: true, cancelable: true, composed: true, clipboardData };
  return dispatch(target, new ClipboardEvent("paste", init));
}

/** Editing commands fire trusted `beforeinput` and `input` events, which editors and frameworks follow. */
export function edit(command: string, text?: string): void {
  document.execCommand(command, false, text);
}

/** A one-line field would take a line break for Enter, and submit its form. */
export function withLineBreaksFor(field: Element, text: string): string {
  return text.replace(/\r\n?|\n/g, isTag(field, "input") ? " " : "\n");
}

/** WebKit inserts line by line, and lays the page out again for each. */
const mostLinesTyped = 30;

export function insertText(field: Element, text: string): void {
  const lines = text.split("\n");
  if (lines.length <= mostLinesTyped) return edit("insertText", text);
  if (isTag(field, "textarea")) {
    const { maxLength, selectionStart, selectionEnd, textLength } = field;
    const room = maxLength < 0 ? Infinity : maxLength - textLength + selectionEnd - selectionStart;
    field.setRangeText(text.slice(0, Math.max(0, room)), selectionStart, selectionEnd, "end");
  } else {
    getSelection()?.deleteFromDocument();
    const blocks = document.createDocumentFragment();
    for (const line of lines)
      blocks.appendChild(document.createElement("div")).append(line || document.createElement("br"));
    getSelection()?.getRangeAt(0).insertNode(blocks);
    getSelection()?.collapseToEnd();
  }
  dispatch(field, new InputEvent("input", { bubbles: true, composed: true, inputType: "insertFromPaste" }));
}

function tab(from: Element, step: number): void {
  const stops = queryDeep(focusable).filter(
    (element) =>
      element === from ||
      ((element as HTMLElement).tabIndex >= 0 && isDrawn(element) && !matches(element, ":disabled")),
  );
  (stops.at((stops.indexOf(from) + step) % stops.length) as HTMLElement | undefined)?.focus();
}

/** WebKit itself answers even a made-up Enter on a button, a summary or an input, so that must not be done again. */
function enter(target: Element): void {
  if (matches(target, "a[href]")) (target as HTMLElement).click();
  else if (takesText(target) && !isTag(target, "input"))
    edit(isTag(target, "textarea") ? "insertLineBreak" : "insertParagraph");
}

function actOn(target: Element, { key, modifiers }: KeyStroke): void {
  const shift = modifiers.includes("Shift");
  const move = caretMoves[key];
  if (modifiers.includes("Meta") || modifiers.includes("Control")) {
    const command = shortcuts[key.toLowerCase()];
    if (command) edit(shift && command === "undo" ? "redo" : command);
  } else if (key === "Tab") tab(target, shift ? -1 : 1);
  else if (key === "Enter") enter(target);
  else if (key === "Escape") {
    const dialog = queryDeep("dialog:modal").at(-1) as HTMLDialogElement | undefined;
    if (dialog && dispatch(dialog, new Event("cancel", { cancelable: true }))) dialog.close();
  } else if (!takesText(target)) {
    if (key === " " && matches(target, "button,summary,input")) (target as HTMLElement).click();
    else if (key === "PageDown" || key === "PageUp") scroll({ direction: key === "PageUp" ? "up" : "down" });
  } else if (key === "Backspace" || key === "Delete") edit(key === "Delete" ? "forwardDelete" : "delete");
  else if (move) getSelection()?.modify(shift ? "extend" : "move", ...move);
  else if (isCharacter(key)) edit("insertText", key);
}

export function press({ key: given, modifiers }: KeyStroke): void {
  const key = modifiers.includes("Shift") && isCharacter(given) ? given.toUpperCase() : given;
  const stroke = { key, modifiers };
  const types = (isCharacter(key) || key === "Enter") && modifiers.every((modifier) => modifier === "Shift");
  if (sendKey("keydown", stroke) && (!types || sendKey("keypress", stroke))) {
    actOn(activeElement() ?? document.documentElement, stroke);
  }
  sendKey("keyup", stroke);
}
