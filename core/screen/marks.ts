import { z } from "zod";
import type { ScreenContext } from "../command.ts";
import { AtlError } from "../errors.ts";
import { boxSchema, tapOf, tapSchema } from "./element.ts";
import { memoryOf } from "./memory.ts";
import { roundBox, hasRef, type Reading, type RefNode } from "./model.ts";
import { outlined } from "./outline.ts";

/** A control and the number that it was given. */
export interface Mark {
  label: number;
  node: RefNode;
}

export const markSchema = z.object({
  label: z.number(),
  ref: z.string(),
  role: z.string(),
  selector: z.string(),
  tagName: z.string(),
  type: z.string(),
  text: z.string(),
  href: z.string().nullable(),
  boundingBox: boxSchema,
  ...tapSchema.shape,
});

export function markText({ name, text, placeholder, row }: RefNode): string {
  return name || text || placeholder || (row ? `(${row})` : "");
}

export function describeMark({ label, node }: Mark): z.output<typeof markSchema> {
  const { selector = "", tagName = node.role, type = node.role } = node.markup ?? {};
  const { ref, role, href = null } = node;
  return {
    label,
    ref,
    role,
    selector,
    tagName,
    type,
    text: markText(node),
    href,
    boundingBox: roundBox(node.box),
    ...tapOf(node),
  };
}

export function controlsOf(reading: Reading): RefNode[] {
  return outlined(reading)
    .filter(hasRef)
    .filter((node) => node.kind === "control");
}

/** The marks already given whose controls are in this reading. */
export function standingMarks({ screen }: ScreenContext, reading: Reading): Mark[] {
  const controls = new Map(controlsOf(reading).map((node) => [node.ref, node]));
  return memoryOf(screen).marks.flatMap((ref, label) => {
    const node = controls.get(ref);
    return node ? [{ label, node }] : [];
  });
}

/** Numbers a reading's controls. With `keep`, numbers that the caller already has stay as they are. */
export function numberControls(
  context: ScreenContext,
  reading: Reading,
  { keep }: { keep: boolean },
): Mark[] {
  const memory = memoryOf(context.screen);
  const kept = keep && standingMarks(context, reading).length > 0 ? memory.marks : [];
  memory.marks = [...new Set([...kept, ...controlsOf(reading).map(({ ref }) => ref)])];
  return standingMarks(context, reading);
}

export function markedRef({ screen }: ScreenContext, label: number): string {
  const { marks } = memoryOf(screen);
  const ref = marks[label];
  if (ref !== undefined) return ref;
  const hint =
    marks.length > 0 ? `The labels run from 0 to ${marks.length - 1}.` : "Send `markElements` first.";
  throw new AtlError("not_found", `There is no mark ${label}.`, hint);
}
