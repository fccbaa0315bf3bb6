import type { ScreenContext } from "../command.ts";
import { AtlError, ignoring } from "../errors.ts";
import type { RefNode } from "./model.ts";
import { labelOf } from "./outline.ts";
import { holdsText } from "./read-back.ts";
import { quoted, shorten } from "./text.ts";

/** The element after an action; undefined if it went away or a dialog hides it. */
export function readAgain(
  { screen, deadline }: ScreenContext,
  { ref }: RefNode,
): Promise<RefNode | undefined> {
  return screen.byRef(ref, deadline).catch(ignoring("stale_ref", "dialog_open"));
}

export function rejected(node: RefNode, holds: string, details: Record<string, unknown>): AtlError {
  const hint = "See `changes` for what the screen says, and check the form of the value.";
  return new AtlError("value_rejected", `${labelOf(node)} ${holds}.`, hint, details);
}

export interface Verified {
  verified: boolean;
  value?: string;
}

/** Reads a field back, and fails with `value_rejected` unless it holds the text. */
export async function verifyText(
  context: ScreenContext,
  field: RefNode,
  expected: string,
): Promise<Verified> {
  const now = await readAgain(context, field);
  if (!now) return { verified: false };
  const held = now.value ?? "";
  if (field.secure || now.secure) {
    // Pages count UTF-16 units, and iOS draws one dot for each character.
    const lengths = [expected.length, [...new Intl.Segmenter().segment(expected)].length];
    if (lengths.includes(held.length)) return { verified: true };
    throw rejected(now, `holds ${held.length} characters, not ${expected.length}`, {});
  }
  const value = shorten(held, 500);
  if (holdsText(expected, held)) return { verified: true, value };
  throw rejected(now, `holds ${quoted(held, 200)} (${held.length} characters)`, { value });
}
