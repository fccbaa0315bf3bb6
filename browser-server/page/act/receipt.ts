/** Hears real input arrive, and keeps a tap from an element that it was not meant for. */
import { listen, nextTask, startTimer, stopTimer } from "../builtins.ts";
import { elementAt } from "../dom/geometry.ts";
import { answersFor } from "../dom/widgets.ts";
import type { InputSort, Receipt } from "../protocol.ts";
import { mention } from "../read/describe.ts";
import { elementOf } from "../refs/registry.ts";
import { tracking } from "../settle/causes.ts";

/** Safari holds a click back for a second tap, and then for what the page's hover handlers may show. */
const lateClickMs = 900;
/** A disabled control gets pointer events, and no mouse events after them. */
const lateMouseMs = 50;
/** A shortcut that the system takes gives no `keyup`. */
const lateKeyUpMs = 150;
const longPressMs = 450;

const presses = "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu".split(" ");
const touches = ["touchstart", "touchend", "touchcancel"];
const others = [
  "pointercancel",
  "pointermove",
  "mousemove",
  "dragstart",
  "dragend",
  "drop",
  "keydown",
  "keyup",
];

class Expectation {
  intercepted?: string;
  received = false;
  stuck = false;
  unclicked = false;
  readonly done: Promise<void>;
  readonly #listening = new AbortController();
  #finish = (): void => {};
  #timer?: number;
  #pressedAt?: number;
  #touchStart?: Event;
  #isMouse = false;
  #releases = 0;
  #keysDown = 0;

  constructor(
    readonly sort: InputSort,
    private readonly key?: string,
  ) {
    this.done = new Promise((resolve) => (this.#finish = resolve));
    const options = { capture: true, passive: false, signal: this.#listening.signal };
    // A touch listener that may cancel slows scrolling, so these exist only while input is awaited.
    for (const type of touches) listen(window, type, hear, options);
  }

  /** A hover begins with events that are not listened for, and a blank tap is meant for another frame or none. */
  get awaitsPress(): boolean {
    return this.sort !== "hover" && this.sort !== "blank" && !this.received && this.#pressedAt === undefined;
  }

  close(): void {
    stopTimer(this.#timer);
    this.#listening.abort();
    this.#finish();
  }

  hear(event: Event): void {
    const { type } = event;
    if (this.sort === "key") return this.#key(event as KeyboardEvent);
    if (this.sort === "hover") return type.endsWith("move") ? this.#finishIn(0) : undefined;
    if (/^(?:pointerdown|mousedown|touchstart)$/.test(type) && this.#pressedAt === undefined)
      this.#press(event);
    if (this.#pressedAt === undefined) return;
    // On a phone a right click is a long press, which must not end as a tap.
    if ((this.intercepted && !others.includes(type)) || (this.sort === "rightTap" && type === "click")) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    if (type === "touchstart") this.#touchStart = event;
    if (type === "dragstart") this.stuck = this.#isMouse;
    if (type === "pointerup" || type === "pointercancel") this.stuck = false;
    if (this.sort !== "gesture") this.#tap(event, this.#pressedAt);
    else if (/^(?:mouseup|dragend|touchend|touchcancel)$/.test(type)) this.#finishIn(0);
    else if (type === "pointerup" || type === "drop") this.#finishIn(lateMouseMs);
  }

  #press(event: Event): void {
    this.#pressedAt = event.timeStamp;
    this.#isMouse = (event as PointerEvent).pointerType === "mouse";
    if (this.sort === "blank") this.intercepted = "nothing";
    if (!this.key) return;
    const { clientX: x, clientY: y } = (event as TouchEvent).touches?.[0] ?? (event as MouseEvent);
    const hit = (event.composedPath()[0] as Element | undefined) ?? null;
    try {
      const target = elementOf(this.key);
      if (answersFor(target, hit) || answersFor(target, elementAt({ x, y }))) return;
    } catch {
      // The target is gone, so whatever is there now is not it.
    }
    this.intercepted = hit instanceof Element ? mention(hit) : "the page";
  }

  #tap(event: Event, pressedAt: number): void {
    const { type } = event;
    const isTouch = (event as PointerEvent).pointerType === "touch";
    if (type === "pointerup") this.#releases++;
    if (/^(?:pointerup|mouseup|click)$/.test(type))
      this.unclicked = type === "pointerup" && isTouch && this.sort === "tap";
    const isLast = this.#releases >= (this.sort === "doubleTap" ? 2 : 1);
    if (type === "contextmenu" && this.sort === "rightTap") this.#finishIn(lateMouseMs);
    else if (type === "pointercancel" || type === "touchcancel" || type === "dragend") this.#finishIn(0);
    else if (!isLast) return;
    else if (type === "pointerup") this.#finishIn(isTouch ? lateClickMs : lateMouseMs);
    else if (type === "mouseup" || type === "click") this.#finishIn(0);
    else if (type === "touchend") {
      const held = event.timeStamp - pressedAt > longPressMs;
      void nextTask().then(() => {
        if (!held && !event.defaultPrevented && !this.#touchStart?.defaultPrevented) return;
        this.unclicked = false;
        this.#finishIn(0);
      });
    }
  }

  #key({ type, key }: KeyboardEvent): void {
    if (/^(?:Page|Arrow|Home|End|Tab| )/.test(key)) tracking.scrolled = true;
    if (type === "keydown") this.#keysDown++;
    else if (type === "keyup") this.#keysDown--;
    else return;
    this.#finishIn(this.#keysDown > 0 ? lateKeyUpMs : 0);
  }

  #finishIn(ms: number): void {
    this.received = true;
    stopTimer(this.#timer);
    if (ms > 0) this.#timer = startTimer(this.#finish, ms);
    else void nextTask().then(this.#finish);
  }
}

let expected: Expectation | undefined;

function hear(event: Event): void {
  if (event.isTrusted) expected?.hear(event);
}

/** At document start, to be ahead of the page's own listeners; and again after `document.open` drops them. */
export function hearInput(): void {
  for (const type of [...presses, ...others]) listen(window, type, hear, true);
}

/** Ends the wait, so that a person's own input is never held back. */
export function expectNothing(): void {
  expected?.close();
  expected = undefined;
}

export const awaitsPress = (): boolean => expected?.awaitsPress ?? false;

export const expectsKey = (): boolean => expected?.sort === "key";

export function expectInput(sort: InputSort, key?: string): void {
  expectNothing();
  hearInput();
  expected = new Expectation(sort, key);
  if (sort === "gesture") tracking.scrolled = true;
}

export async function receipt(maxMs: number): Promise<Receipt> {
  const awaited = expected;
  // This is a new document, so the input was received by the last one.
  if (!awaited) return { received: true, departed: true };
  const timer = startTimer(() => awaited.close(), maxMs);
  await awaited.done;
  stopTimer(timer);
  if (awaited === expected) expectNothing();
  const { received, intercepted, stuck, unclicked } = awaited;
  return { received, intercepted, stuck, unclicked };
}
