import { z } from "zod";
import type { ScreenContext } from "../command.ts";
import { AtlError, ignoring } from "../errors.ts";
import { hasFocus, joinedWords, textOf } from "./element.ts";
import { candidatesFor, locateNow, matchOnScreen, summarise } from "./locate.ts";
import type { RefNode } from "./model.ts";
import { outlined } from "./outline.ts";
import { describeTarget, optionalTarget, targetParams, type Target } from "./target.ts";
import { appearInOrder, fold, mask, quoted, shorten, tidy } from "./text.ts";

export const conditionParams = targetParams.extend({
  state: z
    .enum(["visible", "hidden", "enabled", "disabled", "checked", "unchecked", "focused"])
    .optional()
    .describe("Of the target, or of the text; `visible` by default."),
  text: z
    .string()
    .min(1)
    .max(10_000)
    .optional()
    .describe("Words in the target, or anywhere if there is none."),
  value: z.string().optional().describe("The target's whole value."),
  count: z.number().int().min(0).optional().describe("How many visible elements the target matches."),
  url: z.string().min(1).max(10_000).optional().describe("A part of the URL; `*` stands for anything."),
});

export type Condition = z.output<typeof conditionParams>;

export interface Mismatch {
  subject: string;
  expected: string | number;
  actual: string | number;
}

function statesOf(node: RefNode | undefined): string[] {
  if (!node) return ["hidden"];
  const ticked = { true: ["checked"], false: ["unchecked"], mixed: ["mixed"], undefined: [] }[
    `${node.checked}`
  ];
  return ["visible", node.disabled ? "disabled" : "enabled", ...ticked, ...(node.focused ? ["focused"] : [])];
}

async function visibleMatches(context: ScreenContext, target: Target): Promise<RefNode[]> {
  const nodes = await candidatesFor(context, target).catch(ignoring("stale_ref"));
  return nodes?.filter((node) => !node.unreachable) ?? [];
}

async function showsText(context: ScreenContext, text: string): Promise<boolean> {
  if ((await matchOnScreen(context, { text, by: "text" })).some(({ node }) => !node.unreachable)) return true;
  // The words may run across several nodes, as around a link.
  const reading = await context.screen.read({ scope: "screen" }, context.deadline);
  const squeezed = (words: string): string => fold(words).replaceAll(" ", "");
  return squeezed(joinedWords(outlined(reading))).includes(squeezed(text));
}

async function contentMismatch(
  context: ScreenContext,
  target: Target,
  { text, value }: Condition,
): Promise<Mismatch | undefined> {
  const subject = describeTarget(target);
  const { ref } = await locateNow(context, target, {
    suits: (node) => value !== undefined && node.value !== undefined,
  });
  const node = await context.screen.byRef(ref, context.deadline);
  context.targets[0] = await summarise(context, node);
  if (value !== undefined) {
    const [expected, actual] = [node.secure ? mask(value.length) : value, node.value ?? ""];
    if (tidy(expected) !== tidy(actual))
      return { subject: `the value of ${subject}`, expected, actual: shorten(actual, 500) };
  }
  if (text === undefined) return undefined;
  const words = await textOf(context, node);
  return fold(words).includes(fold(text))
    ? undefined
    : { subject: `the text of ${subject}`, expected: text, actual: shorten(words, 500) };
}

async function targetMismatch(
  context: ScreenContext,
  target: Target,
  condition: Condition,
): Promise<Mismatch | undefined> {
  const { count, text, value, state = count === undefined ? "visible" : undefined } = condition;
  const subject = describeTarget(target);
  const nodes = await visibleMatches(context, target);
  if (count !== undefined && nodes.length !== count)
    return { subject: `the count of ${subject}`, expected: count, actual: nodes.length };
  const needsOne = state !== undefined && state !== "visible" && state !== "hidden" && nodes.length > 1;
  const node = needsOne ? await locateNow(context, target) : nodes[0];
  const states = statesOf(
    node && state === "focused" ? { ...node, focused: await hasFocus(context, node) } : node,
  );
  if (state && !states.includes(state)) return { subject, expected: state, actual: states.join(", ") };
  return (text ?? value) === undefined || nodes.length === 0
    ? undefined
    : contentMismatch(context, target, condition);
}

/** The first part of a condition that does not hold now. */
export async function mismatchOf(
  context: ScreenContext,
  condition: Condition,
): Promise<Mismatch | undefined> {
  const { url, text, value, count, state = "visible" } = condition;
  const target = optionalTarget(condition);
  const needsTarget =
    (value ?? count) !== undefined || (state !== "visible" && (state !== "hidden" || text === undefined));
  if (!target && (needsTarget || (url ?? text) === undefined)) {
    throw new AtlError(
      "bad_request",
      "The condition has nothing to check.",
      "Give a target, or else `text` or `url`.",
    );
  }
  if (url !== undefined) {
    const actual = (await context.screen.read({ scope: "screen" }, context.deadline)).url;
    if (actual === undefined)
      throw new AtlError("unsupported", "An app has no URL.", "Check a target or `text`.");
    if (!appearInOrder(url.split("*"), actual)) return { subject: "the URL", expected: url, actual };
  }
  if (target) return targetMismatch(context, target, condition);
  if (text === undefined) return undefined;
  const actual = (await showsText(context, text)) ? "visible" : "hidden";
  return actual === state ? undefined : { subject: `the text ${quoted(text)}`, expected: state, actual };
}
