/** One action in this document: what it touched, and the wait for what it started. */
import {
  listen,
  navigationApi,
  nextFrame,
  nextTask,
  now,
  pause,
  scrolledX,
  scrolledY,
  startTimer,
  stopTimer,
  wrap,
} from "../builtins.ts";
import { closest, isElement, liveRoots } from "../dom/tree.ts";
import type { Aftermath } from "../protocol.ts";
import { allMutations } from "../read/freshness.ts";
import { aftermathOf } from "./aftermath.ts";
import { finiteAnimations } from "./animations.ts";
import { tracking } from "./causes.ts";

/** Timers, frames and animations are followed for this long after the input or the last response. */
const horizonMs = 1200;
/** Changes of unknown origin may be a socket's or a worker's, which never stop. */
const maxUnexplainedChanges = 3;
const longestRenderMs = 200;
const loadPaceMs = 4;
const loadRequestsMs = 1000;
const liveRegions = '[aria-live]:not([aria-live="off"]),[role=alert],[role=status],[role=log],output';
const signs = [
  "click",
  "submit",
  "focusin",
  "focusout",
  "input",
  "change",
  "invalid",
  "beforeunload",
  "popstate",
];

class Action {
  readonly startedAt = now();
  readonly scroll = `${scrolledX()} ${scrolledY()}`;
  readonly url = location.href;
  readonly events: Event[] = [];
  readonly links = new Map<Event, HTMLAnchorElement>();
  readonly announced = new Set<Element>();
  frameAfterClick?: Promise<void>;
  mutated = false;
  /** Some timer, frame callback or response of the action's has run. */
  progressed = false;
  /** Scroll events are its own, and not a ticker's. */
  followsScroll = false;
}

let action = new Action();
const observer = new MutationObserver(onMutations);

function onMutations(records: MutationRecord[]): void {
  if (tracking.running && tracking.running.action !== tracking.action) return;
  for (const { target, addedNodes, type } of records.slice(0, 200)) {
    if (addedNodes[0]?.nodeName === "ATL-RULER") continue;
    action.mutated = true;
    if (type === "attributes") continue;
    for (const node of [target, ...addedNodes].slice(0, 10)) {
      const region = closest(isElement(node) ? node : node.parentElement, liveRegions);
      if (region) action.announced.add(region);
    }
  }
}

function onSign(event: Event): void {
  if (tracking.action === 0 || action.events.length >= 100) return;
  action.events.push(event);
  if (event.type !== "click") return;
  action.frameAfterClick = nextFrame();
  const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
  if (link) action.links.set(event, link);
}

/** Scripts save a file by clicking a link that is not in the page, whose click never reaches the window. */
export function noticeLooseLinks(): void {
  const hearing: Parameters<typeof wrap>[2] = (call, args, target) => {
    if (target instanceof HTMLAnchorElement && !target.isConnected) listen(target, "click", onSign);
    return call(...args);
  };
  wrap(HTMLElement.prototype, "click", hearing);
  wrap(EventTarget.prototype, "dispatchEvent", hearing);
}

function onScroll(): void {
  if (action.followsScroll) tracking.scrolled = true;
}

/** Every call from the server names the action under way, so beginning one costs no round trip. */
export function follow(id: number): void {
  if (id === tracking.action) return;
  observer.disconnect();
  Object.assign(tracking, { action: id, running: undefined, posted: false, scrolled: false });
  tracking.timers.clear();
  if (id === 0) return;
  action = new Action();
  for (const root of liveRoots()) observer.observe(root, allMutations);
  for (const type of signs) listen(window, type, onSign, true);
  if (navigationApi) listen(navigationApi, "navigate", onSign);
  listen(window, "scroll", onScroll, { capture: true, passive: true });
}

function ownRequests(fresh: boolean): string[] {
  const loading = fresh && now() - action.startedAt < loadRequestsMs;
  return [...tracking.requests].flatMap(([cause, url]) =>
    cause.action === tracking.action || loading ? url : [],
  );
}

/** An animation may be dated to the frame before the input. */
const frameMs = 17;

function ownAnimations(): Animation[] {
  return finiteAnimations().filter(
    ({ startTime }) => startTime === null || Number(startTime) >= action.startedAt - frameMs,
  );
}

const hasMoved = (): boolean =>
  action.scroll !== `${scrolledX()} ${scrolledY()}` || action.url !== location.href;

/** Whether the action has so far touched nothing and started nothing. */
export function isQuiet(): boolean {
  const started = tracking.timers.size > 0 || tracking.posted || ownRequests(false).length > 0;
  return !hasMutated() && !hasMoved() && !tracking.scrolled && !started && action.events.length === 0;
}

/** A navigation that a script asks for begins from a timer. */
export const staysQuiet = (): Promise<boolean> => pause(1).then(isQuiet);

function progressWithin(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = startTimer(resolve, ms);
    tracking.onProgress = () => {
      action.progressed = true;
      resolve(stopTimer(timer));
    };
  });
}

/** Frameworks render in a later task, and some in a chain of them. */
async function queuedTasks(): Promise<void> {
  const endsAt = now() + longestRenderMs;
  do {
    tracking.posted = false;
    await nextTask();
  } while (tracking.posted && now() < endsAt);
}

/** Lets the page react, and gives whether it did. Frames are slow, so one is awaited only for a reason. */
async function reaction(isFirst: boolean, isAnimating: boolean): Promise<boolean> {
  const { mutated } = action;
  Object.assign(action, { mutated: false, progressed: false });
  await queuedTasks();
  const changed = mutated || action.mutated;
  // Before "no change" is reported, a worker or the like gets a moment to answer.
  const seemsIdle = isFirst && !changed && action.events.every(({ type }) => type === "click");
  const scrolls = tracking.scrolled || (isFirst && hasMoved());
  action.followsScroll ||= scrolls;
  if (seemsIdle || isAnimating || scrolls || (changed && tracking.observesLayout)) {
    tracking.scrolled = false;
    await ((seemsIdle && !scrolls && action.frameAfterClick) || nextFrame());
    // A smooth scroll may skip a frame, and takes one to start.
    if (scrolls && !tracking.scrolled) await nextFrame();
    await queuedTasks();
  }
  return action.mutated || tracking.scrolled;
}

export async function settle(maxMs: number, fresh: boolean): Promise<Aftermath> {
  const mine = action;
  const endsAt = now() + maxMs;
  let horizon = now() + horizonMs;
  let unexplained = 0;
  let animations: Animation[] = [];
  let hasWaited = false;
  tracking.onProgress = () => void (mine.progressed = true);

  for (let looks = 0; mine === action && tracking.action !== 0 && now() < endsAt;) {
    if (ownRequests(fresh).length > 0) {
      await progressWithin(Math.min(endsAt - now(), fresh ? loadPaceMs : 100));
      horizon = now() + horizonMs;
      hasWaited = true;
      continue;
    }
    if (now() > horizon || (fresh && !hasWaited && !mine.mutated)) break;
    if (tracking.timers.size > 0) {
      await progressWithin(horizon - now());
      hasWaited = true;
      continue;
    }
    const reacted = await reaction(looks++ === 0 && !hasWaited, animations.length > 0);
    // A response that came in this very task has handlers yet to run.
    const isRunning = tracking.running?.action === tracking.action;
    if (isRunning || tracking.timers.size > 0 || ownRequests(fresh).length > 0) continue;
    animations = ownAnimations();
    if (animations.length > 0 || tracking.scrolled) continue;
    if (!reacted || (!mine.progressed && ++unexplained > maxUnexplainedChanges)) break;
  }
  const aftermath = aftermathOf(mine, ownRequests(false));
  if (mine === action) follow(0);
  return aftermath;
}

export function hasMutated(): boolean {
  onMutations(observer.takeRecords());
  return action.mutated;
}
