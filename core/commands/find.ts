import { z } from "zod";
import { defineAction } from "../command.ts";
import { AtlError } from "../errors.ts";
import { elementOf, elementSchema } from "../screen/element.ts";
import { enterText, tapTarget, verifiedResult } from "../screen/interact.ts";
import { locate, matchOnScreen } from "../screen/locate.ts";
import { bestOf, matchFields, withoutTwins } from "../screen/match.ts";
import { targetParams } from "../screen/target.ts";

export const find = defineAction({
  summary: "Find an element by its words, and tap, fill or describe it.",
  params: z.object({
    text: z.string().min(1).max(2000).describe("Case and typographic variants make no difference."),
    action: z
      .enum(["tap", "fill", "exists", "get", "all"])
      .default("get")
      .describe("`exists` and `all` never wait, scroll or fail."),
    value: z.string().optional().describe("The text for `fill`."),
    by: z.enum(matchFields).default("any").describe("What `text` is compared with."),
    ...targetParams.pick({ role: true, row: true, nth: true }).shape,
  }),
  result: verifiedResult.partial().extend({
    found: z.boolean(),
    count: z.number().optional(),
    element: elementSchema.optional(),
    elements: z.array(elementSchema).optional(),
  }),
  positional: ["text", "action", "value"],
  example: { text: "General", action: "tap" },
  secret: ["value"],
  async run(context, { action, value, ...query }) {
    if (action === "tap") return { found: true, ...(await tapTarget(context, query)) };
    if (action === "fill") {
      if (value === undefined)
        throw new AtlError("bad_request", 'find needs "value" to fill.', "Add `value`.");
      return { found: true, ...(await enterText(context, query, { text: value, replace: true })) };
    }
    if (action === "get") {
      const node = await locate(context, query, { takesFirst: true });
      return { found: true, ref: node.ref, matches: node.matches, element: elementOf(node) };
    }
    const matches = (await matchOnScreen(context, query)).filter(({ node }) => !node.unreachable);
    const nodes = withoutTwins(matches.map(({ node }) => node));
    const summary = { found: nodes.length > 0, ref: bestOf(matches)[0]?.ref, count: nodes.length };
    return action === "all" ? { ...summary, elements: nodes.map(elementOf) } : summary;
  },
});
