import { z } from "zod";
import type { ScreenContext } from "../../../core/command.ts";
import { AtlError } from "../../../core/errors.ts";
import type { RefNode } from "../../../core/screen/model.ts";
import { describeTarget, selectorParam } from "../../../core/screen/target.ts";
import { waitOutsideQueue } from "../../../core/screen/wait.ts";
import { defineCommand } from "../define.ts";

const state = z
  .enum(["visible", "attached", "hidden"])
  .default("visible")
  .describe("`attached` also accepts a match that is hidden.");
const hint = "Look at the screen with `observe`, or allow more seconds with `timeout`.";

/** The first selector to come to the state, and its match if it has one. */
function firstIn(
  context: ScreenContext,
  selectors: string[],
  wanted: z.output<typeof state>,
): Promise<{ index: number; node?: RefNode }> {
  return waitOutsideQueue(context, async () => {
    for (const [index, each] of selectors.entries()) {
      const [node] = (await context.screen.bySelector(each, 1, context.deadline)).nodes;
      const isVisible = node !== undefined && !node.unreachable;
      if ({ visible: isVisible, attached: node !== undefined, hidden: !isVisible }[wanted])
        return { index, node };
    }
    const subjects = selectors.map((each) => describeTarget({ selector: each })).join(" or ");
    throw new AtlError("timeout", `The ${subjects} did not become ${wanted}.`, hint);
  });
}

export const waitForSelector = defineCommand({
  summary: "Wait for a selector to match. Other commands run meanwhile.",
  params: z.object({ selector: selectorParam, state }),
  result: z.object({
    found: z.boolean().describe("False after waiting for `hidden`."),
    ref: z.string().optional(),
  }),
  positional: ["selector"],
  example: { selector: ".results" },
  readOnly: true,
  queued: false,
  async run(context, params) {
    const { node } = await firstIn(context, [params.selector], params.state);
    return params.state === "hidden" ? { found: false } : { found: true, ref: node?.ref };
  },
});

export const waitForAny = defineCommand({
  summary: "Wait for the first of several selectors to match.",
  params: z.object({
    selectors: z.array(selectorParam).min(1).max(100).describe("Tried in this order."),
    state,
  }),
  result: z.object({
    matched: z.string().describe("The selector."),
    index: z.number(),
    ref: z.string().optional(),
  }),
  positional: ["selectors"],
  example: { selectors: [".results", ".error"] },
  readOnly: true,
  queued: false,
  async run(context, params) {
    const { index, node } = await firstIn(context, params.selectors, params.state);
    return { matched: params.selectors[index] as string, index, ref: node?.ref };
  },
});

export const waitForReady = defineCommand({
  summary: "Wait until the page has loaded, has no request in flight, and has stopped changing.",
  params: z.object({
    stabilityMs: z.number().min(0).max(60_000).default(300).describe("How long nothing may change."),
    selector: selectorParam.optional().describe("Also wait for this to be visible."),
  }),
  result: z.object({ ready: z.literal(true) }),
  positional: ["selector"],
  readOnly: true,
  queued: false,
  async run(context, params) {
    const { screen, deadline } = context;
    if (params.selector !== undefined) await firstIn(context, [params.selector], "visible");
    do {
      await screen.tab.settled(deadline);
      // Leaves time for this reply, which says more than the deadline's.
      if (!(await screen.ask("quietFor", [params.stabilityMs, deadline.remainingMs - 100], deadline))) {
        const message = `The page did not stay unchanged for ${params.stabilityMs} ms.`;
        throw new AtlError("timeout", message, "Wait for what you need with `waitFor`.");
      }
    } while (screen.tab.navigation.phase === "requesting");
    return { ready: true as const };
  },
});
