import type { Box, Size } from "../../core/screen/model.ts";
import { chosenPort, problemOf, send } from "./api.ts";
import { byId, make } from "./dom.ts";

type Control = Box & { ref: string };

/** A ref's label goes above its control, unless there is less room than this. */
const labelHeight = 16;

/** The size of the screen on show, in tap coordinates. */
export const shown: Size = { width: 0, height: 0 };

function refBox({ ref, x, y, width, height }: Control): HTMLElement {
  const box = make(
    "div",
    { id: `ref-${ref}`, className: y < labelHeight ? "at-top" : "" },
    make("span", {}, ref),
  );
  const across = (length: number): string => `${(100 * length) / shown.width}%`;
  const down = (length: number): string => `${(100 * length) / shown.height}%`;
  Object.assign(box.style, { left: across(x), top: down(y), width: across(width), height: down(height) });
  return box;
}

function outlineLine(line: string): HTMLElement {
  const ref = /^e\d+(?= )/.exec(line)?.[0];
  if (!ref) return make("p", { className: line.startsWith("#") ? "heading" : "" }, line);
  const point = (on: boolean) => (): void =>
    void document.getElementById(`ref-${ref}`)?.classList.toggle("pointed", on);
  return make(
    "p",
    { onpointerenter: point(true), onpointerleave: point(false) },
    make("b", {}, ref),
    line.slice(ref.length),
  );
}

let drawn = "";

async function redraw(): Promise<void> {
  const port = chosenPort();
  const shot = await send<Size & { data: string; scale: number }>(
    "screenshot",
    { format: "jpeg", marks: false },
    port,
  );
  const look = shot.success
    ? await send<{ outline: string; elements: Control[] }>(
        "observe",
        { boxes: true, peek: true, maxChars: 20_000 },
        port,
      )
    : shot;
  if (port !== chosenPort()) return;
  Object.assign(byId("blank"), { textContent: problemOf(shot), hidden: shot.success });
  if (shot.success) {
    const { data, width, height, scale } = shot.result;
    byId<HTMLImageElement>("picture").src = `data:image/jpeg;base64,${data}`;
    Object.assign(shown, { width: width / scale, height: height / scale });
  }
  const { outline, elements } = look.success
    ? look.result
    : { outline: shot.success ? problemOf(look) : "", elements: [] };
  // Redrawing what has not changed would drop the person's text selection.
  const next = JSON.stringify([outline, elements, shown]);
  if (next === drawn) return;
  drawn = next;
  byId("refs").replaceChildren(...elements.map(refBox));
  byId("outline").replaceChildren(...outline.split("\n").map(outlineLine));
}

let redrawing = false;
let wanted = false;

/** Requests that come during a redraw make one more, so the viewer never floods the agent's queue. */
export async function refreshScreen(): Promise<void> {
  wanted = true;
  if (redrawing) return;
  redrawing = true;
  while (wanted) {
    wanted = false;
    await redraw();
  }
  redrawing = false;
}

export function isRedrawing(): boolean {
  return redrawing;
}
