import type { TargetSummary } from "../../core/events.ts";
import { targetParams } from "../../core/screen/target.ts";
import type { Params } from "../device.ts";

const targetKeys = Object.keys(targetParams.shape);

export function withoutTarget(params: Params): Params {
  return Object.fromEntries(Object.entries(params).filter(([name]) => !targetKeys.includes(name)));
}

export function hasTarget(params: Params): boolean {
  return targetKeys.some((name) => name in params);
}

/** A target that finds the same element on another day. */
export function lastingTarget({ role, name, row, nth, identifier, selector }: TargetSummary): Params {
  // A name that was cut short still matches as a part of the whole.
  const words = (text: string | undefined): string | undefined => text?.replace(/\s*\S*…$/, "") || text;
  if (name) return { role, name: words(name), row: words(row), nth };
  if (identifier) return { testId: identifier };
  return row || !selector ? { role, row: words(row), nth } : { selector };
}
