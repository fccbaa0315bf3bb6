import { fold } from "../../core/screen/text.ts";
import { describe, describeContainer, holdsValue, type Description } from "./describe.ts";
import type { Element } from "./element.ts";

/** Something that a person would count as one thing on the screen. */
export interface Part {
  description: Description;
  element: Element;
  /** The element to touch: the part's own, or a twin inside it. */
  aim: Element;
  /** The texts inside it that only repeat its name or value. */
  captions: Element[];
  children: Part[];
}

const wordCharacter = /[\p{L}\p{N}]/u;

function sameWords(a: string, b: string): boolean {
  return a === b || (Math.abs(a.length - b.length) < 4 && fold(a) === fold(b));
}

/** Whether `whole` has `phrase` in it letter for letter, as whole words. */
function quotes(whole: string, phrase: string): boolean {
  const at = whole.indexOf(phrase);
  return at >= 0 && !wordCharacter.test(whole.charAt(at - 1) + whole.charAt(at + phrase.length));
}

function says({ name, value = "" }: Description, phrase: string): boolean {
  return quotes(name, phrase) || quotes(value, phrase) || sameWords(name, phrase) || sameWords(value, phrase);
}

function isWords({ description }: Part): boolean {
  return (description.kind === "text" || description.kind === "heading") && description.name !== "";
}

function isControl({ description }: Part): boolean {
  return description.kind === "control";
}

/** Folds into a part a text or twin inside it that says nothing more. False if it does say more. */
function absorbs(part: Part, child: Part): boolean {
  const { description, element } = part;
  const { name, identifier } = child.description;
  if (isWords(child) || child.element.type === "Image") {
    const said = child.element.label || name;
    if (said && !says(description, said)) return false;
    if (isWords(child)) part.captions.push(child.element);
    if (name === description.name) description.identifier ??= identifier;
    return true;
  }
  const innerSwitch = element.type === "Switch" && child.element.type === "Switch";
  const repeats = name !== "" && sameWords(description.name, name);
  const twin = innerSwitch || (repeats && (!holdsValue(child.element) || child.element.type === "TextView"));
  if (!twin || !isControl(part) || !isControl(child) || element.type === "SegmentedControl") return false;
  if (child.aim.visible) part.aim = child.aim;
  description.identifier ??= identifier;
  part.captions.push(...child.captions);
  return true;
}

/** What is left of the parts inside a part, once it has absorbed those that it can. */
function absorb(part: Part, inner: Part[]): Part[] {
  const rest: Part[] = [];
  for (const child of inner) {
    if (child.description.exactOnly) continue;
    if (absorbs(part, child)) for (const next of child.children) rest.push(next);
    else rest.push(child);
  }
  return rest;
}

/** The control that a row, text or untyped wrapper is only a frame for. */
function standIn({ description, element }: Part, inner: Part[]): Part | undefined {
  const isRow = element.type === "Cell";
  if (!isRow && element.type !== "Other" && element.type !== "StaticText") return undefined;
  const controls = inner.filter((child) => isControl(child) && (!isRow || holdsValue(child.element)));
  const [only] = controls;
  if (!only || controls.length > 1) return undefined;
  const { name } = only.description;
  return (name ? sameWords(name, description.name) : holdsValue(only.element)) ? only : undefined;
}

function completed(part: Part, inner: Part[]): Part[] {
  const { description, element } = part;
  if (element.type === "Picker" || element.type === "DatePicker") {
    const wheels = inner.filter((child) => child.element.type === "PickerWheel");
    description.value ??= wheels.map((wheel) => wheel.description.value).join(", ") || undefined;
  } else if (isControl(part) && !description.name && !holdsValue(element)) {
    description.name = inner.find(isWords)?.description.name ?? "";
  }
  const control = standIn(part, inner);
  if (control) {
    control.description.name ||= description.name;
    const rest = absorb(
      control,
      inner.filter((child) => child !== control),
    );
    control.description.identifier ??= description.identifier;
    return [control, ...rest];
  }
  part.children = absorb(part, inner);
  const bareRow = element.type === "Cell" && !description.name && part.children.some(isControl);
  return bareRow ? part.children : [part];
}

function namesAny(parts: Part[], start: number): boolean {
  for (let index = start; index < parts.length; index++) if (parts[index]?.description.name) return true;
  return false;
}

function partOf(element: Element, description: Description): Part {
  return { description, element, aim: element, captions: [], children: [] };
}

function collect(element: Element, parts: Part[]): void {
  const start = parts.length;
  for (const child of element.children) collect(child, parts);
  const description = describe(element);
  // A wrapper's label is its content's labels, joined.
  const wraps =
    description?.kind !== "control" && description?.kind !== "region" && element.type !== "StaticText";
  if (description && !(wraps && namesAny(parts, start))) {
    for (const part of completed(partOf(element, description), parts.splice(start))) parts.push(part);
    return;
  }
  const container = describeContainer(element);
  if (container && parts[start]?.description.name !== element.identifier)
    parts.splice(start, 0, partOf(element, container));
}

/** The tree with its wrappers gone and each label said once. */
export function collapse(root: Element): Part[] {
  const parts: Part[] = [];
  collect(root, parts);
  return parts;
}
