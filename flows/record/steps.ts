import type { CommandEvent } from "../../core/events.ts";
import { refPattern } from "../../core/screen/model.ts";
import { serverWideMethods } from "../clean-devices.ts";
import type { Params } from "../device.ts";
import { hasTarget, lastingTarget, withoutTarget } from "./targets.ts";

export interface Call {
  method: string;
  params: Params;
}

/** A batch's steps come as events of their own. */
const unrecorded = new Set([...serverWideMethods, "batch", "markElements", "markAll", "unmarkElements"]);

/** Whether a replay needs the command: it acted, waited or asserted. */
export function belongsInFlow({ method, params, readOnly, success }: CommandEvent): boolean {
  if (!success || unrecorded.has(method)) return false;
  if (method === "find") return params.action === "tap" || params.action === "fill";
  if (method === "dialog")
    return params.action !== "get" && (params.action ?? params.button ?? params.text) !== undefined;
  return !readOnly || method === "expect" || method.startsWith("waitFor");
}

function usesRef(end: unknown): boolean {
  return typeof end === "string" ? refPattern.test(end) : (end as Params | undefined)?.ref !== undefined;
}

function isPoint(end: unknown): boolean {
  return typeof end === "object" && end !== null && "x" in end;
}

/** The same command in terms that outlive refs and marks, or undefined if its element is not known. */
export function lastingCall({ method, params: given, targets }: CommandEvent): Call | undefined {
  const { agent: _agent, session: _session, changes: _changes, ...params } = given;
  const [target, second] = targets.map(lastingTarget);
  const rest = withoutTarget(params);

  if (method === "tapRef" || method === "clickMark")
    return target && { method: "click", params: { ...target, ...rest } };
  if (method === "fillRef") {
    const { text, ...others } = rest;
    return target && { method: "fill", params: { ...target, value: text, ...others } };
  }
  if (method === "find") {
    const { text: _text, by: _by, action, ...others } = rest;
    return target && { method: action === "tap" ? "click" : "fill", params: { ...target, ...others } };
  }
  if (method === "drag") {
    const ends = { from: target, to: isPoint(params.from) ? target : second };
    const lasting = Object.entries(ends).filter(([end]) => usesRef(params[end]));
    return lasting.every(([, end]) => end)
      ? { method, params: { ...params, ...Object.fromEntries(lasting) } }
      : undefined;
  }
  if (params.ref !== undefined) return target && { method, params: { ...target, ...rest } };
  // A selector in a condition stays: the element's name may be the very text that is being checked.
  const bySelector = params.selector !== undefined && !method.startsWith("waitFor") && method !== "expect";
  if (bySelector && targets[0]?.name) return { method, params: { ...target, ...rest } };
  const wantsRole =
    params.name !== undefined && hasTarget(params) && params.nth === undefined && params.count === undefined;
  return { method, params: wantsRole && targets[0] ? { role: targets[0].role, ...params } : params };
}
