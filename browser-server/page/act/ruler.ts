/** What a phone needs of a page in order to touch it from outside. */
import { contains, type Box, type Point } from "../../../core/screen/model.ts";
import { boxOf, listen, matches, nextTask, startTimer, visualViewport } from "../builtins.ts";
import { elementAt, hasArea, viewBox } from "../dom/geometry.ts";
import { activeElement, closest } from "../dom/tree.ts";

const modal = 'dialog:modal, [aria-modal="true"]';
const keyboardSlideMs = 1500;

let ruler: HTMLElement | undefined;

/** All that is outside a modal is hidden from the accessibility system, so the ruler goes inside it. */
function placesForRuler(): Element[] {
  const modals = [closest(activeElement(), modal), ...[...document.querySelectorAll(modal)].reverse()];
  const shown = modals.flatMap((at, index) =>
    at && modals.indexOf(at) === index && hasArea(boxOf(at)) ? at : [],
  );
  return [...shown, document.fullscreenElement ?? document.documentElement];
}

export function layRuler(label: string, place: number): { box: Box; scale: number; places: number } {
  removeRuler();
  const view = viewBox();
  const style = `all:initial;position:fixed;left:0;top:0;width:${view.width}px;height:${view.height}px;pointer-events:none;`;
  ruler = document.createElement("atl-ruler");
  ruler.style.cssText = style.replaceAll(";", "!important;");
  ruler.setAttribute("role", "img");
  ruler.setAttribute("aria-label", label);
  const places = placesForRuler();
  places[place % places.length]?.append(ruler);
  const { x, y, width, height } = boxOf(ruler);
  return { box: { x, y, width, height }, scale: visualViewport?.scale ?? 1, places: places.length };
}

export function removeRuler(): void {
  ruler?.remove();
  ruler = undefined;
}

/** The keyboard and zoom shrink only the visual viewport, so a point of the page may be out of a finger's reach. */
export async function uncover(point: Point): Promise<Point | null> {
  if (contains(viewBox(), point)) return point;
  const field = activeElement() as HTMLElement | null;
  const target = elementAt(point);
  if (!target || !field || !matches(field, ":read-write, select, iframe")) return null;
  const before = boxOf(target);
  await new Promise<void>((resolve) => {
    if (visualViewport) listen(visualViewport, "resize", () => resolve(nextTask()), { once: true });
    startTimer(resolve, keyboardSlideMs);
    field.blur();
  });
  const after = boxOf(target);
  const moved = { x: point.x + after.x - before.x, y: point.y + after.y - before.y };
  return target.isConnected && contains(viewBox(), moved) ? moved : null;
}
