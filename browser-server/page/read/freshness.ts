/** Knows whether anything has touched the screen since it was last read. */
import { boxOf, listen, now, scrolledX, scrolledY, startTimer, stopTimer, stringify } from "../builtins.ts";
import { viewBox } from "../dom/geometry.ts";
import { activeElement, liveRoots } from "../dom/tree.ts";
import type { FrameQuery, FrameReading } from "../protocol.ts";
import { tracking } from "../settle/causes.ts";
import { readFrame } from "./reading.ts";
import type { Found } from "./walk.ts";

/** A few changes leave no trace, such as an edited style rule, so no reading is trusted for longer. */
const maxAgeMs = 500;
const signals = (
  "scroll resize input change focusin focusout pointerover pointerup keyup load toggle " +
  "transitionrun transitionend animationstart animationend"
).split(" ");

export const allMutations = { subtree: true, childList: true, attributes: true, characterData: true };

let last: { query: string; at: number; found: Found[]; print: string; focus: Element | null } | undefined;
let readings = 0;
let version = "";
let touched = true;
const waiting = new Set<() => void>();
const observer = new MutationObserver(touch);

/** One sign is enough, so the observer rests until the next reading. */
function touch(): void {
  touched = true;
  observer.disconnect();
  for (const wake of waiting) wake();
}

function watch(): void {
  touched = false;
  for (const root of liveRoots()) {
    observer.observe(root, allMutations);
    for (const type of signals) listen(root, type, touch, { capture: true, passive: true });
  }
}

/** What scripts can change without a mutation or an event. */
function printOf(found: Found[]): string {
  const { x, y, width, height } = viewBox();
  let print = `${location.href} ${x} ${y} ${width} ${height} ${scrolledX()} ${scrolledY()} ${document.styleSheets.length}`;
  for (const { element } of found) {
    const box = boxOf(element);
    const { value, checked, indeterminate, validationMessage } = element as HTMLInputElement;
    print += `|${box.x} ${box.y} ${box.width} ${box.height} ${value} ${checked} ${indeterminate} ${validationMessage}`;
  }
  return print;
}

function isUntouched(): boolean {
  if (observer.takeRecords().length > 0) touch();
  return !touched && last?.focus === activeElement() && last.print === printOf(last.found);
}

/** The version of the last reading, if that still holds. */
export function standingVersion(): string | undefined {
  return last && now() - last.at < maxAgeMs && isUntouched() ? version : undefined;
}

export function read(query: FrameQuery, knownVersion?: string): FrameReading | null {
  const asked = stringify(query);
  if (knownVersion === version && last?.query === asked && standingVersion()) return null;
  const { reading, found } = readFrame(query);
  const kept = query.scope === "screen" ? found : [];
  last = { query: asked, at: now(), found: kept, print: printOf(kept), focus: activeElement() };
  watch();
  version = `${reading.document} ${++readings}`;
  return { ...reading, version };
}

/** Gives whether a change came in time. */
function changeWithin(ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (changed: boolean): void => {
      waiting.delete(wake);
      stopTimer(timer);
      resolve(changed);
    };
    const wake = (): void => finish(true);
    const timer = startTimer(() => finish(false), ms);
    waiting.add(wake);
  });
}

const busyPagePaceMs = 25;

export async function nextChange(maxMs: number): Promise<void> {
  const alreadyTouched = touched;
  // Watching again would vouch for the last reading, which is out of date.
  if (alreadyTouched) last = undefined;
  watch();
  await changeWithin(alreadyTouched ? Math.min(maxMs, busyPagePaceMs) : maxMs);
}

const isLoaded = (): boolean => document.readyState === "complete" && tracking.requests.size === 0;

/** Whether the page has loaded and then gone `stabilityMs` without a change, within `maxMs`. */
export async function quietFor(stabilityMs: number, maxMs: number): Promise<boolean> {
  for (const end = now() + maxMs; now() + stabilityMs <= end;) {
    last = undefined;
    watch();
    const loaded = isLoaded();
    if (!(await changeWithin(loaded ? stabilityMs : busyPagePaceMs)) && loaded && isLoaded()) return true;
  }
  return false;
}
