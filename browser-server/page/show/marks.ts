/** Numbers drawn over controls. Styles are set as properties, which a strict CSP allows. */
import { boxOf, listen, nextFrame, windowHeight } from "../builtins.ts";
import { hasArea } from "../dom/geometry.ts";
import { faceOf } from "../dom/widgets.ts";
import { elementOf } from "../refs/registry.ts";

const layerStyle =
  "all:initial;position:fixed;inset:0;z-index:2147483647;pointer-events:none;overflow:hidden;contain:strict";
const markStyle = "position:absolute;box-sizing:border-box;border:1px solid #d0104c";
const numberStyle =
  "position:absolute;left:-1px;top:-1px;padding:0 2px;font:bold 11px/13px sans-serif;color:#fff;background:#d0104c";

let layer: HTMLElement | undefined;
let marks: { face: Element; mark: HTMLElement }[] = [];
let placing = false;

function place(): void {
  const boxes = marks.map(({ face }) => boxOf(face));
  marks.forEach(({ mark }, index) => {
    const box = boxes[index] as DOMRect;
    const shown = hasArea(box) && box.bottom > 0 && box.top < windowHeight();
    const geometry = {
      left: `${box.x}px`,
      top: `${box.y}px`,
      width: `${box.width}px`,
      height: `${box.height}px`,
    };
    Object.assign(mark.style, shown ? { ...geometry, display: "block" } : { display: "none" });
  });
}

async function followScroll(): Promise<void> {
  if (placing || marks.length === 0) return;
  placing = true;
  await nextFrame();
  placing = false;
  place();
}

const onScroll = (): void => void followScroll();

function styled(tag: string, style: string): HTMLElement {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  element.style.cssText = style;
  return element;
}

export function drawMarks(keys: (string | null)[]): void {
  layer?.remove();
  layer = undefined;
  marks = keys.flatMap((key, label) => {
    if (key === null) return [];
    const mark = styled("div", markStyle);
    mark.append(Object.assign(styled("span", numberStyle), { textContent: String(label) }));
    try {
      return { face: faceOf(elementOf(key)), mark };
    } catch {
      return [];
    }
  });
  if (marks.length === 0) return;
  layer = styled("atl-marks", layerStyle);
  // A closed root keeps the numbers out of the page's text, and out of readings.
  const root = layer.attachShadow({ mode: "closed" });
  for (const { mark } of marks) root.append(mark);
  place();
  document.documentElement.append(layer);
  if ("showPopover" in layer) Object.assign(layer, { popover: "manual" }).showPopover();
  listen(window, "scroll", onScroll, { capture: true, passive: true });
}

export function showMarks(shown: boolean): void {
  if (layer) layer.style.visibility = shown ? "visible" : "hidden";
}
