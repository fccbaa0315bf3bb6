/** A phone slides its keyboard, and scrolls and zooms to a field, well after the input that moved the focus. */
import { nextFrame, now, scrolledX, scrolledY, visualViewport } from "../builtins.ts";
import { activeElement, isTag } from "../dom/tree.ts";
import { takesText } from "../read/state.ts";

/** How long a keyboard may take to start coming or going. */
const keyboardMs = 700;
/** From one field to another, the view may not move at all. */
const nextFieldMs = 200;
const stillMs = 100;
const longestMs = 2000;

let before: { field: Element | null; view: string } = { field: null, view: "" };

function viewNow(): string {
  const { width, height, offsetLeft, offsetTop } = visualViewport ?? {};
  return [width, height, offsetLeft, offsetTop, scrolledX(), scrolledY()].join();
}

function focusedField(): Element | null {
  const active = activeElement();
  return active && (takesText(active) || isTag(active, "iframe")) ? active : null;
}

export function noteFocus(): void {
  before = { field: focusedField(), view: viewNow() };
}

/** If the focus has entered or left a field since `noteFocus`, waits for the view to move and come to rest. */
export async function viewAtRest(): Promise<void> {
  const field = focusedField();
  const endsAt = now() + longestMs;
  let { view } = before;
  let restsAt = field === before.field ? 0 : now() + (field && before.field ? nextFieldMs : keyboardMs);
  for (; now() < Math.min(restsAt, endsAt); await nextFrame()) {
    if (view !== viewNow()) [view, restsAt] = [viewNow(), now() + stillMs];
  }
  noteFocus();
}
