import { z } from "zod";
import { perOwner } from "../../core/per-owner.ts";
import { partOf, type pagingParams } from "../../core/screen/paging.ts";
import type { Session } from "../tabs/session.ts";

const defaultChars = 16_000;

export const part = z.object({
  content: z.string(),
  cursor: z.string().optional().describe("Set when there is more; repeat the call with it."),
  remaining: z.number().optional().describe("How many characters follow."),
});

interface Reading<Facts = object> {
  text: string;
  /** What goes along with each part. */
  facts: Facts;
}

/** The text that is being read in parts, so that each part does not cost the whole page again. */
const unfinished = perOwner<Session, { subject?: string; reading?: Reading }>(() => ({}));

export async function inParts<Facts extends object>(
  session: Session,
  subject: unknown[],
  { maxChars = defaultChars, cursor }: z.output<typeof pagingParams>,
  read: () => Promise<Reading<Facts>>,
): Promise<z.input<typeof part> & Facts> {
  const kept = unfinished(session);
  const key = JSON.stringify(subject);
  const earlier = cursor !== undefined && kept.subject === key ? kept.reading : undefined;
  const reading = (earlier as Reading<Facts> | undefined) ?? (await read());
  const { text, ...more } = partOf(reading.text, maxChars, cursor);
  Object.assign(kept, { subject: key, reading: more.cursor === undefined ? undefined : reading });
  return { ...reading.facts, content: text, ...(more.cursor && more) };
}
