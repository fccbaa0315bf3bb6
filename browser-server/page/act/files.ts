import { centreOf } from "../../../core/screen/model.ts";
import { boxOf, dispatch, listen, matches } from "../builtins.ts";
import { activeElement, closest, isTag, queryDeep } from "../dom/tree.ts";
import { Failure } from "../failure.ts";
import type { SentFile } from "../protocol.ts";
import { takesText } from "../read/state.ts";
import { elementOf } from "../refs/registry.ts";
import { announceValue } from "./choose.ts";
import { focusOn } from "./entry.ts";
import { insertText, sendPaste, withLineBreaksFor } from "./keyboard.ts";
import { eventAt, sendDrag } from "./pointer.ts";

const fileInputs = "input[type=file]";

function transferOf(files: SentFile[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    transfer.items.add(new File([bytes], name, { type }));
  }
  return transfer;
}

function accepts({ accept }: HTMLInputElement, { name, type }: SentFile): boolean {
  const kinds = accept
    .toLowerCase()
    .split(",")
    .map((kind) => kind.trim())
    .filter(Boolean);
  const fits = (kind: string): boolean =>
    kind.startsWith(".")
      ? name.toLowerCase().endsWith(kind)
      : kind === "*/*" || type.startsWith(kind.replace("*", ""));
  return kinds.length === 0 || kinds.some(fits);
}

function give(input: HTMLInputElement, files: SentFile[]): void {
  if (matches(input, ":disabled"))
    throw new Failure("not_actionable", "is disabled", "Do what enables it first.");
  if (files.length > 1 && !input.multiple)
    throw new Failure("value_rejected", "takes one file", "Give one path.");
  const refused = files.find((file) => !accepts(input, file));
  if (refused)
    throw new Failure("value_rejected", `does not accept ${refused.name}`, `It accepts: ${input.accept}.`);
  input.files = transferOf(files).files;
  announceValue(input);
}

function drop(zone: Element, files: SentFile[]): boolean {
  const transfer = transferOf(files);
  const point = centreOf(boxOf(zone));
  let wasRead = false;
  sendDrag(zone, "dragenter", point, transfer);
  const welcome = !sendDrag(zone, "dragover", point, transfer);
  // Many pages cancel every drop only to keep the browser from opening the file.
  for (const name of ["files", "items"] as const) {
    const value = transfer[name];
    Object.defineProperty(transfer, name, { get: () => ((wasRead = true), value) });
  }
  sendDrag(zone, welcome ? "drop" : "dragleave", point, transfer);
  return welcome && wasRead;
}

/** The input whose picker a button opens. The picker itself is kept shut. */
function inputOpenedBy(button: Element): HTMLInputElement | undefined {
  let opened: HTMLInputElement | undefined;
  const { prototype } = HTMLInputElement;
  const listening = new AbortController();
  const onClick = (event: Event): void => {
    const [target] = event.composedPath();
    if (!(target instanceof HTMLInputElement) || target.type !== "file") return;
    opened = target;
    event.preventDefault();
  };
  listen(window, "click", onClick, { capture: true, signal: listening.signal });
  // An input that was never put in the page sends its click to no one else.
  prototype.click = function (this: HTMLInputElement): void {
    listen(this, "click", onClick, { signal: listening.signal });
    HTMLElement.prototype.click.call(this);
  };
  try {
    dispatch(button, new MouseEvent("click", eventAt(centreOf(boxOf(button)))));
  } finally {
    delete (prototype as Partial<HTMLInputElement>).click;
    listening.abort();
  }
  return opened;
}

function onlyInput(root?: Element): HTMLInputElement | undefined {
  const inputs = queryDeep(fileInputs, root);
  return inputs.length === 1 ? (inputs[0] as HTMLInputElement) : undefined;
}

function inputFor(element: Element): HTMLInputElement | undefined {
  const label = closest(element, "label");
  const own = label && isTag(label, "label") ? label.control : element;
  return own && matches(own, fileInputs) ? (own as HTMLInputElement) : onlyInput(element);
}

export function upload(key: string | null, files: SentFile[]): "input" | "drop" {
  const element = key === null ? undefined : elementOf(key);
  let input = element ? inputFor(element) : onlyInput();
  if (!input && element) {
    const submits = isTag(element, "button") && element.type === "submit" && element.form;
    if (!submits && !matches(element, "a[href]:not([href^='#']),input")) input = inputOpenedBy(element);
    if (!input && drop(element, files)) return "drop";
  }
  if (input) give(input, files);
  else if (element)
    throw new Failure("not_actionable", "takes no files", "Name a file input, its button or a drop zone.");
  else throw new Failure("not_found", "The page does not have exactly one file input.", "Give a target.");
  return "input";
}

/** Gives whether the page handled the paste itself. */
export function paste(key: string | null, text: string, files: SentFile[]): boolean {
  if (key !== null) focusOn(elementOf(key));
  const focused = activeElement() ?? document.documentElement;
  const target = key === null || takesText(focused) ? focused : elementOf(key);
  if (!sendPaste(target, text, transferOf(files))) return true;
  if (text && takesText(target)) insertText(target, withLineBreaksFor(target, text));
  return false;
}
