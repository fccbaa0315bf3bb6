import { z } from "zod";
import { defineAction, type ActionContext } from "../command.ts";
import { AtlError } from "../errors.ts";
import { inView, locate } from "../screen/locate.ts";
import type { Point } from "../screen/model.ts";
import { optionalTarget, requiredTarget, targetParams, type Target } from "../screen/target.ts";

const scrollResult = z.object({
  moved: z.number().describe("How far the view really moved."),
  dx: z.number().describe("Right is positive."),
  dy: z.number().describe("Down is positive."),
});

async function measured(
  context: ActionContext,
  move: () => Promise<Point>,
): Promise<z.output<typeof scrollResult>> {
  let by = { x: 0, y: 0 };
  await context.act(async () => (by = await move()));
  return { moved: Math.round(Math.hypot(by.x, by.y)), dx: Math.round(by.x), dy: Math.round(by.y) };
}

function bringIntoView(context: ActionContext, target: Target): Promise<z.output<typeof scrollResult>> {
  return measured(context, async () => {
    const before = await locate(context, target);
    const { box } = await inView({ ...context, targets: [] }, { ref: before.ref });
    return { x: before.box.x - box.x, y: before.box.y - box.y };
  });
}

export const scroll = defineAction({
  summary:
    "Scroll in a direction, inside a target if there is one; or with a target alone, bring it into view.",
  params: z.object({
    direction: z
      .enum(["up", "down", "left", "right", "top", "bottom"])
      .optional()
      .describe("`down` shows what is below."),
    distance: z.number().positive().max(10_000_000).optional().describe("Most of a screen by default."),
    ...targetParams.shape,
  }),
  result: scrollResult,
  positional: ["direction", "distance"],
  example: { direction: "down" },
  async run(context, { direction, distance, ...params }) {
    const target = optionalTarget(params);
    if (!direction) {
      if (target) return bringIntoView(context, target);
      throw new AtlError(
        "bad_request",
        "scroll needs a direction or a target.",
        'Give `direction`, such as "down".',
      );
    }
    const within = target && (await locate(context, target)).ref;
    const result = await measured(context, () =>
      context.screen.scroll({ direction, distance, within }, context.deadline),
    );
    if (result.moved === 0) context.note(`Nothing scrolled: the view can go no further (${direction}).`);
    return result;
  },
});

export const scrollIntoView = defineAction({
  summary: "Bring an element into view.",
  params: targetParams,
  result: scrollResult,
  positional: ["target"],
  needsTarget: true,
  run: (context, params) => bringIntoView(context, requiredTarget(params)),
});
