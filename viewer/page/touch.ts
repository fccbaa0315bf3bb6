import type { Point } from "../../core/screen/model.ts";
import { chosenPort, problemOf, send } from "./api.ts";
import { byId, showProblem } from "./dom.ts";
import { shown } from "./screen.ts";

const tapSlop = 8;
const longPressMs = 500;
/** Tab stays with the viewer, so that the keyboard can leave the screen; the others only begin a character. */
const keptKeys = ["Tab", "Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process"];

let lastInput = Promise.resolve();

/** In order, however fast the person types. */
function act(method: string, params: object): Promise<void> {
  const port = chosenPort();
  lastInput = lastInput.then(async () =>
    showProblem(problemOf(await send(method, { ...params, changes: false }, port))),
  );
  return lastInput;
}

function pointOf({ clientX, clientY }: PointerEvent): Point {
  const { left, top, width, height } = byId("picture").getBoundingClientRect();
  const scaled = (share: number, size: number): number =>
    Math.round(Math.min(size - 1, Math.max(0, share * size)));
  return {
    x: scaled((clientX - left) / width, shown.width),
    y: scaled((clientY - top) / height, shown.height),
  };
}

function onRelease(down: PointerEvent, up: PointerEvent): Promise<void> {
  const [from, to] = [pointOf(down), pointOf(up)];
  if (Math.hypot(to.x - from.x, to.y - from.y) > tapSlop)
    return act("swipe", { fromX: from.x, fromY: from.y, toX: to.x, toY: to.y });
  return act(up.timeStamp - down.timeStamp > longPressMs ? "longPress" : "tap", from);
}

function onKey(event: KeyboardEvent): void {
  const { key, metaKey, ctrlKey, altKey, shiftKey } = event;
  const isPaste = key === "v" && (metaKey || ctrlKey);
  if (isPaste || event.isComposing || keptKeys.includes(key)) return;
  event.preventDefault();
  const isCharacter = Array.from(key).length === 1;
  const modifiers = [
    metaKey && "Meta",
    ctrlKey && !altKey && "Control",
    !isCharacter && altKey && "Alt",
    !isCharacter && shiftKey && "Shift",
  ];
  void act("press", { key: [...modifiers.filter(Boolean), key].join("+") });
}

/** Turns the person's pointer, wheel, keys and pastes on the picture into commands. */
export function forwardInput(): void {
  const screen = byId("screen");
  screen.onpointerdown = (down) => {
    if (down.button !== 0 || shown.width === 0) return;
    screen.setPointerCapture(down.pointerId);
    screen.addEventListener("pointerup", (up) => void onRelease(down, up), { once: true });
  };
  // Pastes, accents and input methods give text with no key of its own, and only to a field.
  const keyboard = byId<HTMLTextAreaElement>("keyboard");
  const sendText = (): void => {
    if (keyboard.value) void act("type", { text: keyboard.value });
    keyboard.value = "";
  };
  keyboard.onkeydown = onKey;
  keyboard.oninput = (event) => (event as InputEvent).isComposing || sendText();
  keyboard.addEventListener("compositionend", sendText);
  screen.onmousedown = (event) => {
    event.preventDefault();
    keyboard.focus({ preventScroll: true });
  };
  let scrolling = false;
  screen.onwheel = async (event) => {
    event.preventDefault();
    if (scrolling || event.deltaY === 0) return;
    scrolling = true;
    await act("scroll", {
      direction: event.deltaY > 0 ? "down" : "up",
      distance: Math.max(120, Math.abs(event.deltaY)),
    });
    scrolling = false;
  };
}
