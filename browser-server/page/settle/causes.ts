/**
 * Tells the work that an action started from the page's own polling and animation. Each timer, frame
 * callback and request inherits the cause of the task that made it; a task of unknown origin, such as
 * an event handler, belongs to the action under way.
 */
import { apply, listen, microtask, wrap } from "../builtins.ts";

export interface Cause {
  action: number;
  /** How many timers and frames lie between the input, or the last response, and this task. */
  depth: number;
  /** The delay of the timer that is running. */
  delay?: number;
}

/** A timer longer than this is a time-out, not a step of the action. */
const longestDelayMs = 500;
const longestIntervalMs = 100;
const deepestChain = 3;
/** A cause outlasts its task by this many turns of the microtask queue, to cover chains of `await`. */
const microtaskTurns = 40;

export const tracking = {
  /** The action under way, or 0. */
  action: 0,
  /** The cause of the task that is running, where it is known. */
  running: undefined as Cause | undefined,
  /** The action's timers and frame callbacks that have yet to run. */
  timers: new Set<number>(),
  /** All requests in flight. */
  requests: new Map<Cause, string>(),
  /** The action has sent a message to a later task, as frameworks do to render in slices. */
  posted: false,
  /** The action has scrolled something, or may have. */
  scrolled: false,
  /** The page has observers that run only when a frame is drawn. */
  observesLayout: false,
  /** Called when some work of the action's has run. */
  onProgress: (): void => {},
};

const inherit = (): Cause => tracking.running ?? { action: tracking.action, depth: 0 };

const promiseTurn = Promise.resolve();
let entered = 0;

function enter(cause: Cause): void {
  if (tracking.action === 0) return;
  tracking.running = cause;
  const turn = ++entered;
  let left = microtaskTurns;
  const leave = (): void => {
    if (turn !== entered) return;
    if (left-- > 0) microtask(leave);
    else tracking.running = undefined;
  };
  microtask(leave);
  if (cause.action === tracking.action) tracking.onProgress();
}

/** Frame callbacks are numbered apart from timers, so they go by their negatives. */
function trackScheduler(
  name: "setTimeout" | "setInterval" | "requestAnimationFrame",
  sign: number,
  longestMs: number,
): void {
  wrap(window, name, (call, args) => {
    const [callback, ...rest] = args;
    if (typeof callback !== "function") return call(...args);
    const parent = inherit();
    const delay = sign < 0 ? -1 : Number(rest[0]) || 0;
    const cause = { action: parent.action, depth: parent.depth + 1, delay };
    const id = call(
      function (this: unknown, ...given: unknown[]): unknown {
        tracking.timers.delete(sign * id);
        enter(cause);
        return apply(callback, this, given);
      },
      ...rest,
    ) as number;
    const polls = delay > 20 && delay === parent.delay;
    const isStep = delay <= longestMs && cause.depth <= deepestChain && !polls;
    if (isStep && cause.action !== 0 && cause.action === tracking.action) tracking.timers.add(sign * id);
    return id;
  });
}

function trackCancel(name: "clearTimeout" | "clearInterval" | "cancelAnimationFrame", sign: number): void {
  wrap(window, name, (call, args) => {
    if (tracking.timers.delete(sign * Number(args[0]))) tracking.onProgress();
    return call(...args);
  });
}

function beginRequest(url: string): Cause {
  const { action, depth, delay } = inherit();
  // Keeping the delay lets a poll be recognised through its requests.
  const cause = { action, depth: Math.max(0, depth - 1), delay };
  tracking.requests.set(cause, url);
  return cause;
}

function endRequest(cause: Cause): void {
  tracking.requests.delete(cause);
  enter(cause);
}

function trackPromise(promise: unknown, url: string): unknown {
  const cause = beginRequest(url);
  return (promise as Promise<unknown>).finally(async () => {
    // Responses that come together share the microtask queue, so each cause waits for its turn.
    while (tracking.running && tracking.running.action !== cause.action) await promiseTurn;
    endRequest(cause);
  });
}

function trackRequests(): void {
  wrap(window, "fetch", (call, args) => {
    const [resource] = args as [Request | URL | string | undefined];
    return trackPromise(call(...args), resource instanceof Request ? resource.url : String(resource));
  });
  for (const read of ["json", "text", "blob", "arrayBuffer", "formData"] as const) {
    wrap(Response.prototype, read, (call, args, self) => trackPromise(call(...args), (self as Response).url));
  }
  wrap(XMLHttpRequest.prototype, "send", (call, args, self) => {
    const request = self as XMLHttpRequest;
    const result = call(...args);
    if (request.readyState === XMLHttpRequest.DONE) return result;
    const cause = beginRequest("");
    const done = new AbortController();
    const options = { capture: true, signal: done.signal };
    for (const type of ["readystatechange", "load", "error"])
      listen(request, type, () => enter(cause), options);
    listen(request, "loadend", () => (done.abort(), endRequest(cause)), options);
    return result;
  });
}

function trackStorage(): void {
  wrap(IDBDatabase.prototype, "transaction", (call, args) => {
    const transaction = call(...args) as IDBTransaction;
    const cause = beginRequest("the page's database");
    for (const type of ["complete", "abort"]) listen(transaction, type, () => endRequest(cause));
    return transaction;
  });
}

function flagCalls<Owner extends object>(
  owner: Owner,
  names: (keyof Owner)[],
  flag: "posted" | "scrolled" | "observesLayout",
): void {
  for (const name of names) {
    wrap(owner, name, (call, args) => {
      if (flag === "observesLayout" || inherit().action === tracking.action) tracking[flag] = true;
      return call(...args);
    });
  }
}

export function trackCauses(): void {
  trackScheduler("setTimeout", 1, longestDelayMs);
  trackScheduler("setInterval", 1, longestIntervalMs);
  trackScheduler("requestAnimationFrame", -1, 0);
  trackCancel("clearTimeout", 1);
  trackCancel("clearInterval", 1);
  trackCancel("cancelAnimationFrame", -1);
  trackRequests();
  trackStorage();
  flagCalls(MessagePort.prototype, ["postMessage"], "posted");
  flagCalls(window, ["scroll", "scrollTo", "scrollBy"], "scrolled");
  flagCalls(Element.prototype, ["scroll", "scrollTo", "scrollBy", "scrollIntoView"], "scrolled");
  flagCalls(ResizeObserver.prototype, ["observe"], "observesLayout");
  flagCalls(IntersectionObserver.prototype, ["observe"], "observesLayout");
}
