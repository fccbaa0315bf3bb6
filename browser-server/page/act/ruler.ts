/** An invisible element by which a phone finds where the page is on its screen. */
import type { LaidRuler } from "../protocol.ts";
import { boxOf, visualViewport } from "../builtins.ts";
import { hasArea, viewBox } from "../dom/geometry.ts";
import { activeElement, closest, isTag } from "../dom/tree.ts";
import { isPicker } from "../read/state.ts";
import { noteFocus } from "./keyboard-motion.ts";
import { expectsKey } from "./receipt.ts";

const modal = 'dialog:modal, [aria-modal="true"]';

let ruler: HTMLElement | undefined;

/** All that is outside a modal is hidden from the accessibility system, so the ruler goes inside it. */
function placesForRuler(): Element[] {
  const modals = [closest(activeElement(), modal), ...[...document.querySelectorAll(modal)].reverse()];
  const shown = modals.flatMap((at, index) =>
    at && modals.indexOf(at) === index && hasArea(boxOf(at)) ? at : [],
  );
  return [...shown, document.fullscreenElement ?? document.documentElement];
}

/** On a phone such a control shows its picker for as long as it has the focus, and a touch would only close that. */
function closePicker(): void {
  const active = activeElement();
  if (active && (isTag(active, "select") || (isTag(active, "input") && isPicker(active)))) active.blur();
}

export function layRuler(label: string, place: number): LaidRuler {
  removeRuler();
  if (!expectsKey()) closePicker();
  noteFocus();
  const view = viewBox();
  const style = `all:initial;position:fixed;left:0;top:0;width:${view.width}px;height:${view.height}px;pointer-events:none;`;
  ruler = document.createElement("atl-ruler");
  ruler.style.cssText = style.replaceAll(";", "!important;");
  ruler.setAttribute("role", "img");
  ruler.setAttribute("aria-label", label);
  const places = placesForRuler();
  places[place % places.length]?.append(ruler);
  const { x, y, width, height } = boxOf(ruler);
  return { box: { x, y, width, height }, view, scale: visualViewport?.scale ?? 1, places: places.length };
}

export function removeRuler(): void {
  ruler?.remove();
  ruler = undefined;
}
