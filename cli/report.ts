import type { Envelope } from "../core/envelope.ts";
import type { Call } from "./arguments.ts";
import { pictureIn, type Picture } from "./pictures.ts";
import type { Batch } from "./send.ts";
import { failureText, resultText } from "./text.ts";

/** Takes a picture out of a result, and gives what stands in its place. */
export type PictureSink = (picture: Picture, out: string | undefined) => Promise<Record<string, unknown>>;

export interface Report {
  /** With its pictures taken out. */
  envelope: Envelope;
  /** What succeeded. */
  text: string;
  /** What failed. */
  error?: string;
}

export async function reportCall(
  { spec, out }: Call,
  envelope: Envelope,
  sink: PictureSink,
): Promise<Report> {
  if (!envelope.success) return { envelope, text: "", error: failureText(envelope) };
  const picture = pictureIn(spec, envelope.result);
  const result = picture ? await sink(picture, out) : envelope.result;
  return { envelope: { ...envelope, result }, text: resultText(result) };
}

/** Each step's text, after its number. */
export async function reportBatch(
  { calls, quiet }: Batch,
  envelope: Envelope,
  sink: PictureSink,
): Promise<Report> {
  const replies = (envelope.success ? envelope.result : envelope).results as Envelope[] | undefined;
  if (!replies) return { envelope, text: "", error: envelope.success ? undefined : failureText(envelope) };
  const [texts, errors, results]: [string[], string[], Envelope[]] = [[], [], []];
  for (const [index, reply] of replies.entries()) {
    const call = calls[index] as Call;
    const report = await reportCall(call, reply, sink);
    const silent = quiet && index < calls.length - 1 && /^(?:ok|input: dom)$/.test(report.text);
    if (report.error) errors.push(`[${index + 1}] ${call.spec.method} failed. ${report.error}`);
    else if (!silent) texts.push(`[${index + 1}] ${report.text}`);
    results.push(report.envelope);
  }
  if (results.length < calls.length) errors.push(`Not run: ${calls.length - results.length} more.`);
  return {
    envelope: envelope.success ? { ...envelope, result: { results } } : { ...envelope, results },
    text: texts.join("\n"),
    error: errors.join("\n") || undefined,
  };
}
