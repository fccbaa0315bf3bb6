import { z } from "zod";
import { defineAction, defineCommand, nothing, type ScreenContext } from "../command.ts";
import { tapTarget, targetResult } from "../screen/interact.ts";
import { inView } from "../screen/locate.ts";
import { roundBox } from "../screen/model.ts";
import { describeMark, markedRef, markSchema, markText, numberControls } from "../screen/marks.ts";
import { memoryOf } from "../screen/memory.ts";
import type { ReadOptions } from "../screen/screen.ts";

const marksResult = z.object({ count: z.number(), elements: z.array(markSchema) });

const labelParams = z.object({ label: z.number().int().min(0).describe("The mark's number.") });

async function mark(
  context: ScreenContext,
  scope: ReadOptions["scope"],
): Promise<z.output<typeof marksResult>> {
  const { screen, deadline } = context;
  const marks = numberControls(context, await screen.read({ scope, markup: true }, deadline), {
    keep: false,
  });
  await screen.drawMarks?.(memoryOf(screen).marks, deadline);
  return { count: marks.length, elements: marks.map(describeMark) };
}

export const markElements = defineCommand({
  summary: "Number the controls on the screen, and draw the numbers on the page.",
  params: nothing,
  result: marksResult,
  readOnly: true,
  run: (context) => mark(context, "screen"),
});

export const markAll = defineCommand({
  summary: "Number the controls of the whole page, and draw the numbers on it.",
  params: nothing,
  result: marksResult,
  readOnly: true,
  run: (context) => mark(context, "page"),
});

export const unmarkElements = defineCommand({
  summary: "Remove the marks.",
  params: nothing,
  result: z.object({ cleared: z.literal(true) }),
  readOnly: true,
  async run({ screen, deadline }) {
    memoryOf(screen).marks = [];
    await screen.drawMarks?.([], deadline);
    return { cleared: true as const };
  },
});

export const clickMark = defineAction({
  summary: "Tap a marked control.",
  params: labelParams,
  result: targetResult.extend({ clicked: z.number().describe("The label.") }),
  positional: ["label"],
  example: { label: 3 },
  async run(context, { label }) {
    return { clicked: label, ...(await tapTarget(context, { ref: markedRef(context, label) })) };
  },
});

export const getMarkInfo = defineCommand({
  summary: "Scroll a marked control into view, and give the point to tap.",
  params: labelParams,
  result: z.object({
    label: z.number(),
    ref: z.string(),
    tag: z.string(),
    text: z.string(),
    x: z.number().describe("The point to tap."),
    y: z.number().describe("The point to tap."),
    width: z.number(),
    height: z.number(),
  }),
  positional: ["label"],
  example: { label: 3 },
  async run(context, { label }) {
    const node = await inView(context, { ref: markedRef(context, label) });
    const { nodes } = await context.screen.read(
      { scope: "screen", within: node.ref, markup: true },
      context.deadline,
    );
    const tag = nodes.find(({ ref }) => ref === node.ref)?.markup?.tagName ?? node.role;
    return { label, ref: node.ref, tag, text: markText(node), ...roundBox(node.box), ...node.tap };
  },
});
