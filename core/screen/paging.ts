import { createHash } from "node:crypto";
import { z } from "zod";
import { AtlError } from "../errors.ts";

export const pagingParams = z.object({
  maxChars: z.number().int().min(50).optional().describe("The most characters in one reply."),
  cursor: z.string().max(100).optional().describe("From the last reply, to get the next part."),
});

export interface TextPart {
  text: string;
  /** Set when there is more. */
  cursor?: string;
  /** How many characters follow this part. */
  remaining: number;
}

/** A cursor vouches for the text before it, so that a change cannot skip or repeat lines unnoticed. */
function cursorAt(text: string, offset: number): string {
  return `${offset}-${createHash("sha256").update(text.slice(0, offset)).digest("hex").slice(0, 4)}`;
}

/** One part of a long text, ending at a line break where there is one. The parts join to the whole. */
export function partOf(text: string, maxChars: number, cursor?: string): TextPart {
  const start = cursor === undefined ? 0 : Number.parseInt(cursor);
  if (cursor !== undefined && cursor !== cursorAt(text, start)) {
    throw new AtlError(
      "stale_ref",
      "The text has changed since that cursor was given.",
      "Read again without `cursor`.",
    );
  }
  if (text.length - start <= maxChars) return { text: text.slice(start), remaining: 0 };
  const most = text.slice(start, start + maxChars).replace(/[\ud800-\udbff]$/, "");
  const part = most.slice(0, most.lastIndexOf("\n") + 1) || most;
  const end = start + part.length;
  return { text: part, cursor: cursorAt(text, end), remaining: text.length - end };
}
