import { z } from "zod";
import { defineCommand } from "../command.ts";
import { elementOf, elementSchema, hasFocus, joinedWords, proseLines, textOf } from "../screen/element.ts";
import { locate } from "../screen/locate.ts";
import { controlsOf } from "../screen/marks.ts";
import { memoryOf } from "../screen/memory.ts";
import { hasRef, type ScreenNode } from "../screen/model.ts";
import { lineOf, outlined, outlineOf } from "../screen/outline.ts";
import { pagingParams } from "../screen/paging.ts";
import { budgeted, screenBudget } from "../screen/show.ts";
import { optionalTarget, requiredTarget, targetParams } from "../screen/target.ts";
import { fold } from "../screen/text.ts";

const pageBudget = 16_000;

export const snapshot = defineCommand({
  summary: "List the screen's elements with their refs and boxes. `observe` is far shorter.",
  params: z.object({
    interactiveOnly: z.boolean().default(false).describe("Keep only the controls that can be tapped now."),
    maxDepth: z.number().int().min(0).optional().describe("Leave out elements nested deeper than this."),
  }),
  result: z.object({
    count: z.number(),
    elements: z.array(elementSchema),
    gaps: z.array(z.string()).optional().describe("What could not be read."),
  }),
  example: { interactiveOnly: true },
  readOnly: true,
  async run({ port, screen, deadline }, { interactiveOnly, maxDepth = Infinity }) {
    const listed = (node: ScreenNode): boolean =>
      node.depth <= maxDepth && (!interactiveOnly || (node.kind === "control" && node.tap !== null));
    const scope = interactiveOnly ? "screen" : "page";
    const { nodes, gaps } = await screen.read({ scope, everyRef: true, renumber: listed }, deadline);
    // An app's refs now mean other elements than they did in earlier readings and marks.
    if (port.name === "native") Object.assign(memoryOf(screen), { shown: undefined, marks: [] });
    const elements = nodes.filter(hasRef).filter(listed).map(elementOf);
    return { count: elements.length, elements, ...(gaps.length > 0 && { gaps }) };
  },
});

/** The nodes that have the words; or, where the words run across a link, that whole line of prose. */
function matching(nodes: ScreenNode[], words: string): ScreenNode[] {
  return proseLines(nodes).flatMap((line) => {
    const own = line.filter((node) =>
      fold([lineOf(node), node.name, node.options].join(" ")).includes(words),
    );
    return own.length === 0 && fold(joinedWords(line)).includes(words) ? line : own;
  });
}

export const observe = defineCommand({
  summary: "Read the screen as an outline: its words, and a line with a ref for each control.",
  params: z.object({
    scope: z
      .enum(["screen", "page"])
      .optional()
      .describe("`page` adds what scrolling would show; it is the default with a query or target."),
    interactiveOnly: z.boolean().default(false).describe("Leave out the words between controls."),
    query: z.string().min(1).max(2000).optional().describe("Keep only the lines that contain this."),
    ...targetParams.shape,
    ...pagingParams.shape,
    boxes: z.boolean().default(false).describe("Also list the controls with their boxes."),
    peek: z.boolean().default(false).describe("Look without becoming the baseline of the next `changes`."),
  }),
  result: z.object({
    outline: z.string(),
    elements: z.array(elementSchema).optional(),
    url: z.string().optional(),
    title: z.string().optional(),
    bundleId: z.string().optional(),
    cursor: z.string().optional().describe("Set when there is more; repeat the call with it."),
  }),
  positional: ["target"],
  example: { query: "price" },
  readOnly: true,
  async run(context, params) {
    const { screen, deadline } = context;
    const target = optionalTarget(params);
    const within = target && (await locate(context, target)).ref;
    const mentioning = params.query && fold(params.query);
    const scope = params.scope ?? (within || mentioning ? "page" : "screen");
    const reading = await screen.read({ scope, within, mentioning }, deadline);
    if (scope === "screen" && !within && !mentioning && !params.peek) memoryOf(screen).shown = reading;

    const nodes = (mentioning ? matching(outlined(reading), mentioning) : outlined(reading)).filter(
      (node) => !params.interactiveOnly || node.kind === "control" || node.kind === "region",
    );
    const outline =
      outlineOf(reading, nodes) + (mentioning && nodes.length === 0 ? "\n! No line matches the query." : "");
    const maxChars = params.maxChars ?? (scope === "page" ? pageBudget : screenBudget);
    const { url, title, bundleId } = reading;
    const elements = params.boxes ? controlsOf({ ...reading, nodes }).map(elementOf) : undefined;
    return { ...budgeted(outline, maxChars, params.cursor), elements, url, title, bundleId };
  },
});

export const inspect = defineCommand({
  summary: "Read one element: its value, text, focus, state and box.",
  params: targetParams,
  result: elementSchema.extend({
    text: z.string(),
    visible: z.boolean(),
    focused: z.boolean(),
    selected: z.boolean().optional(),
    expanded: z.boolean().optional(),
    readOnly: z.boolean().optional(),
    required: z.boolean().optional(),
    invalid: z.string().optional(),
    options: z.array(z.string()).optional(),
    href: z.string().optional(),
    matches: z.number().optional(),
  }),
  positional: ["target"],
  needsTarget: true,
  example: { name: "Email" },
  readOnly: true,
  async run(context, params) {
    const { ref, matches } = await locate(context, requiredTarget(params));
    const node = await context.screen.byRef(ref, context.deadline);
    const { selected, expanded, readOnly, required, invalid, options, href } = node;
    return {
      ...elementOf(node),
      value: node.value ?? null,
      text: await textOf(context, node),
      visible: !node.unreachable,
      focused: await hasFocus(context, node),
      selected,
      expanded,
      readOnly,
      required,
      invalid,
      options,
      href,
      matches,
    };
  },
});
