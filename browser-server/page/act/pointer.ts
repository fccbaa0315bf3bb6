/** A mouse, imitated with page events. */
import type { Point } from "../../../core/screen/model.ts";
import { dispatch, nextFrame, pause } from "../builtins.ts";
import { elementAt } from "../dom/geometry.ts";
import { activeElement, closest, encloses, parentOf } from "../dom/tree.ts";
import { answersFor } from "../dom/widgets.ts";
import { Failure } from "../failure.ts";
import type { Stroke, Tap } from "../protocol.ts";
import { mention } from "../read/describe.ts";
import { elementOf } from "../refs/registry.ts";

export const focusable =
  'a[href],button,input,select,textarea,summary,[tabindex],[contenteditable]:not([contenteditable="false"])';

export const under = (point: Point): Element => elementAt(point) ?? document.documentElement;

export function eventAt({ x, y }: Point, more: PointerEventInit = {}): PointerEventInit {
  const place = { clientX: x, clientY: y, screenX: x, screenY: y };
  return { bubbles: true, cancelable: true, composed: true, view: window, ...place, ...more };
}

/** Sends a pointer event and its mouse event, and gives whether the page let the latter through. */
function send(target: Element, phase: string, point: Point, more?: PointerEventInit): boolean {
  const init = eventAt(point, { pointerId: 1, pointerType: "mouse", isPrimary: true, ...more });
  const allowed = dispatch(target, new PointerEvent(`pointer${phase}`, init));
  return (allowed || phase !== "down") && dispatch(target, new MouseEvent(`mouse${phase}`, init));
}

let hovered: Element | null = null;

function cross(phase: "enter" | "leave", start: Element | null, other: Element | null, point: Point): void {
  const crossed: Element[] = [];
  for (let element = start; element && !encloses(element, other); element = parentOf(element))
    crossed.push(element);
  if (phase === "enter") crossed.reverse();
  for (const element of crossed)
    send(element, phase, point, { bubbles: false, composed: false, relatedTarget: other });
}

export function hover(point: Point, buttons = 0): Element {
  const target = under(point);
  if (target !== hovered) {
    if (hovered?.isConnected) send(hovered, "out", point, { relatedTarget: target });
    cross("leave", hovered, target, point);
    send(target, "over", point, { relatedTarget: hovered });
    cross("enter", target, hovered, point);
    hovered = target;
  }
  send(target, "move", point, { buttons });
  return target;
}

function moveFocus(target: Element): void {
  const next = closest(target, focusable) as HTMLElement | null;
  if (next) next.focus({ preventScroll: true });
  else (activeElement() as HTMLElement | null)?.blur();
}

export async function tap({ point, count, button, holdMs }: Tap, key?: string): Promise<void> {
  hover(point);
  const hit = under(point);
  if (key && !answersFor(elementOf(key), hit)) {
    throw new Failure(
      "not_actionable",
      `is covered by ${mention(hit)}`,
      "Close or move what covers it first.",
    );
  }
  const pressed = button === "left" ? { button: 0, buttons: 1 } : { button: 2, buttons: 2 };
  for (let detail = 1; detail <= count; detail++) {
    const target = under(point);
    if (send(target, "down", point, { ...pressed, detail })) moveFocus(target);
    if (holdMs > 0) await pause(holdMs);
    const released = { button: pressed.button, detail };
    send(under(point), "up", point, released);
    const clicked = closest(under(point), (outer) => encloses(outer, target));
    if (!clicked || closest(clicked, "button:disabled,input:disabled")) continue;
    dispatch(clicked, new MouseEvent(button === "left" ? "click" : "contextmenu", eventAt(point, released)));
    if (detail === 2) dispatch(clicked, new MouseEvent("dblclick", eventAt(point, released)));
  }
}

/** Calls `move` with the part of the way that is done, once a frame. */
export async function travel(durationMs: number, move: (part: number) => void): Promise<void> {
  const steps = Math.max(6, Math.round(durationMs / 16));
  for (let step = 1; step <= steps; step++) {
    move(step / steps);
    await nextFrame();
  }
}

export function between({ from, to }: Stroke, part: number): Point {
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

export function sendDrag(target: Element, type: string, point: Point, dataTransfer: DataTransfer): boolean {
  return dispatch(target, new DragEvent(type, { ...eventAt(point), dataTransfer }));
}

async function dragAndDrop(source: Element, stroke: Stroke, data: DataTransfer): Promise<void> {
  send(source, "cancel", stroke.from);
  let over: Element | undefined;
  let accepted = false;
  await travel(stroke.durationMs, (part) => {
    const point = between(stroke, part);
    const target = under(point);
    sendDrag(source, "drag", point, data);
    if (target !== over) sendDrag(target, "dragenter", point, data);
    if (over && target !== over) sendDrag(over, "dragleave", point, data);
    over = target;
    accepted = !sendDrag(target, "dragover", point, data);
  });
  if (over) sendDrag(over, accepted ? "drop" : "dragleave", stroke.to, data);
  sendDrag(source, "dragend", stroke.to, data);
}

export async function drag(stroke: Stroke): Promise<void> {
  const start = hover(stroke.from);
  const allowed = send(start, "down", stroke.from, { buttons: 1 });
  const source = allowed ? closest(start, (outer) => (outer as HTMLElement).draggable) : null;
  const data = new DataTransfer();
  if (source && sendDrag(source, "dragstart", stroke.from, data)) return dragAndDrop(source, stroke, data);
  await travel(stroke.durationMs, (part) => hover(between(stroke, part), 1));
  send(under(stroke.to), "up", stroke.to);
}
