/** Frames are read by the copy of this script inside them. Here is where they lie, and which is which. */
import { overlap, type Box, type Point } from "../../../core/screen/model.ts";
import { attribute, boxOf, listen, matches, parentWindow, styleOf } from "../builtins.ts";
import { clipAround, elementAt, isDrawn, viewBox } from "../dom/geometry.ts";
import { activeElement, queryDeep } from "../dom/tree.ts";
import type { FrameSlot } from "../protocol.ts";
import { elementOf, keyOf } from "../refs/registry.ts";

const frameTags = "iframe,frame";

export function slotOf(frame: Element, view: Box = viewBox()): FrameSlot {
  const box = boxOf(frame);
  const { paddingLeft, paddingTop } = styleOf(frame);
  const scale = box.width / (frame as HTMLElement).offsetWidth || 1;
  const x = box.x + (frame.clientLeft + parseFloat(paddingLeft)) * scale;
  const y = box.y + (frame.clientTop + parseFloat(paddingTop)) * scale;
  const shown = overlap(box, clipAround(frame, view));
  return {
    key: keyOf(frame),
    name:
      attribute(frame, "title") ?? attribute(frame, "name") ?? attribute(frame, "src")?.split("?")[0] ?? "",
    x,
    y,
    scale,
    view: shown
      ? {
          x: (shown.x - x) / scale,
          y: (shown.y - y) / scale,
          width: shown.width / scale,
          height: shown.height / scale,
        }
      : null,
  };
}

export function frames(): FrameSlot[] {
  return queryDeep(frameTags)
    .filter(isDrawn)
    .map((frame) => slotOf(frame));
}

export function frameAt(point?: Point): FrameSlot | null {
  const element = point ? elementAt(point) : activeElement();
  return element && matches(element, frameTags) ? slotOf(element) : null;
}

const tokens = new WeakMap<object, string>();
const flushes: (() => void)[] = [];
const field = "__atlFrame";

/** A message is the one thing that crosses origins with its sender's window attached. The page never sees it. */
export function hearFrames(): void {
  listen(window, "message", onMessage, true);
}

function onMessage(event: Event): void {
  const { data, source } = event as MessageEvent<Record<string, unknown> | null>;
  const token = data?.[field];
  if (typeof token !== "string" || !source) return;
  event.stopImmediatePropagation();
  if (source === window) flushes.shift()?.();
  else tokens.set(source, token);
}

export function introduce(token: string): void {
  parentWindow.postMessage({ [field]: token }, "*");
}

export async function frameToken(key: string): Promise<string | null> {
  const { contentWindow } = elementOf(key) as HTMLIFrameElement;
  await new Promise<void>((resolve) => {
    flushes.push(resolve);
    window.postMessage({ [field]: "" }, "*");
  });
  return (contentWindow && tokens.get(contentWindow)) ?? null;
}
