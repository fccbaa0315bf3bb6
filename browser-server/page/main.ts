/** Runs at document start in every frame, and answers the server through one hidden global. */
import { noteCall, noticeInterruptions } from "./act/interruptions.ts";
import { expectNothing, hearInput } from "./act/receipt.ts";
import { api } from "./api.ts";
import { apply, parse, stringify } from "./builtins.ts";
import { noticeClosedRoots } from "./dom/shadows.ts";
import { isThenable } from "./evaluate.ts";
import { Failure } from "./failure.ts";
import { nextUrl, noticeMoves } from "./moves.ts";
import type { Call, Reply } from "./protocol.ts";
import { hearFrames } from "./read/frames.ts";
import { noticeListeners } from "./read/roles.ts";
import { follow, noticeLooseLinks } from "./settle/action.ts";
import { trackCauses, tracking } from "./settle/causes.ts";

/** Some libraries give every array a `toJSON`, which this passes over. */
function asItIs(this: Record<string, unknown>, name: string): unknown {
  return this[name];
}

function encode(reply: Reply): string {
  return "toJSON" in [] ? stringify(reply, asItIs) : stringify(reply);
}

function encodeFailure(error: unknown): string {
  if (error instanceof Failure) return encode({ failure: error });
  const message = `The page could not be read or worked on: ${String(error)}`;
  return encode({
    failure: { code: "unreadable_screen", message, hint: "Reload the page, or use `evaluate`." },
  });
}

async function encodeLater(pending: PromiseLike<unknown>): Promise<string> {
  try {
    return encode({ value: await pending });
  } catch (error) {
    return encodeFailure(error);
  }
}

/** A string at once where it can be, since a promise costs the server a second round trip. */
function answer(json: string): string | Promise<string> {
  try {
    const { method, args, action, serial } = parse(json) as Call;
    noteCall(serial);
    if (action !== tracking.action) expectNothing();
    follow(action);
    const value: unknown = apply(api[method], undefined, args);
    return isThenable(value) ? encodeLater(value) : encode({ value });
  } catch (error) {
    return encodeFailure(error);
  }
}

if (!("__atl" in window)) {
  Object.defineProperty(window, "__atl", { value: Object.assign(answer, { nextUrl }) });
  hearInput();
  hearFrames();
  noticeListeners();
  noticeLooseLinks();
  noticeMoves();
  noticeInterruptions();
  noticeClosedRoots();
  trackCauses();
}
