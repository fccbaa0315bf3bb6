import { z } from "zod";
import { nothing } from "../../../core/command.ts";
import { elementOf, elementSchema, joinedWords, proseLines } from "../../../core/screen/element.ts";
import { controlsOf, describeMark, markSchema } from "../../../core/screen/marks.ts";
import type { RefNode } from "../../../core/screen/model.ts";
import { outlined } from "../../../core/screen/outline.ts";
import { selectorParam } from "../../../core/screen/target.ts";
import { defineCommand } from "../define.ts";

const matchSchema = elementSchema.extend({
  ...markSchema.pick({ selector: true, tagName: true, text: true, href: true, boundingBox: true }).shape,
  visible: z.boolean(),
});

function describeMatch(node: RefNode): z.output<typeof matchSchema> {
  const { selector: path, tagName, href, boundingBox } = describeMark({ label: 0, node });
  const text = node.text ?? node.name;
  return { ...elementOf(node), selector: path, tagName, text, href, boundingBox, visible: !node.unreachable };
}

export const querySelector = defineCommand({
  summary: "Describe a selector's first match, a visible one if there is any. It does not wait.",
  params: z.object({ selector: selectorParam }),
  result: z.object({
    element: matchSchema.nullable().describe("Null when nothing matches."),
    count: z.number().describe("How many match."),
  }),
  positional: ["selector"],
  example: { selector: "h1" },
  readOnly: true,
  async run({ screen, deadline }, params) {
    const { nodes, total } = await screen.bySelector(params.selector, 1, deadline);
    return { element: nodes.map(describeMatch)[0] ?? null, count: total };
  },
});

export const querySelectorAll = defineCommand({
  summary: "Describe a selector's matches, the visible ones first. It does not wait.",
  params: z.object({
    selector: selectorParam,
    limit: z.number().int().min(1).max(10_000).default(1000).describe("The most to describe."),
  }),
  result: z.object({
    elements: z.array(matchSchema),
    count: z.number().describe("How many match, which may be more than `limit`."),
  }),
  positional: ["selector"],
  example: { selector: "li" },
  readOnly: true,
  async run({ screen, deadline }, params) {
    const { nodes, total } = await screen.bySelector(params.selector, params.limit, deadline);
    return { elements: nodes.map(describeMatch), count: total };
  },
});

export const getDOMSnapshot = defineCommand({
  summary: "Give the document's HTML as it is now, with passwords masked.",
  params: nothing,
  result: z.object({ html: z.string() }),
  readOnly: true,
  async run({ screen, hub, deadline }) {
    return { html: hub.passwords.hideIn(await screen.ask("html", [], deadline)) };
  },
});

export const captureLight = defineCommand({
  summary: "Give the whole page's text and controls, with no picture. `observe` is far shorter.",
  params: nothing,
  result: z.object({
    url: z.string(),
    title: z.string(),
    text: z.string(),
    interactives: z.array(matchSchema),
  }),
  readOnly: true,
  async run({ screen, deadline }) {
    const reading = await screen.read({ scope: "page", markup: true }, deadline);
    const lines = proseLines(outlined(reading).filter(({ kind }) => kind !== "region"));
    const { url = "", title } = reading;
    return {
      url,
      title,
      text: lines.map(joinedWords).filter(Boolean).join("\n"),
      interactives: controlsOf(reading).map(describeMatch),
    };
  },
});
