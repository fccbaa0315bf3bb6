import type { ScreenContext } from "../command.ts";
import { AtlError, hasCode } from "../errors.ts";
import type { TargetSummary } from "../events.ts";
import { nearest } from "../nearest.ts";
import { bestOf, matchNodes, mentionOf, type Match, type NameQuery } from "./match.ts";
import { destinationOf, hasRef, type RefNode, type Reached } from "./model.ts";
import { labelOf, outlined } from "./outline.ts";
import { describeTarget, type Target } from "./target.ts";
import { shorten } from "./text.ts";
import { waitUntil } from "./wait.ts";

const listedCandidates = 10;
const selectorMatchLimit = 1000;

type Looking = Pick<ScreenContext, "screen" | "deadline">;

export interface LocateOptions {
  /** The kind of element that the command works on. A name goes to one of these if any answers to it. */
  suits?(node: RefNode): boolean;
  /** Elements that a name must not come to. */
  excludes?(node: RefNode): boolean;
  /** Of equally good matches, take the first in view. Only for commands that change nothing. */
  takesFirst?: boolean;
  /** The start of a word is not enough. */
  wholeWords?: boolean;
}

/** An element, and how many the target matched where it was more than one. */
export type Located<Node = RefNode> = Node & { matches?: number };

export async function matchOnScreen(
  { screen, deadline }: Looking,
  query: NameQuery,
): Promise<Match<RefNode>[]> {
  const { nodes } = await screen.read(
    { scope: "page", mentioning: mentionOf(query), everyRef: true },
    deadline,
  );
  return matchNodes(nodes.filter(hasRef), query);
}

/** What a target matches now, equally well: none, one or several. */
export async function candidatesFor(
  context: Looking,
  target: Target,
  options: LocateOptions = {},
): Promise<RefNode[]> {
  const { screen, deadline } = context;
  if ("ref" in target) return [await screen.byRef(target.ref, deadline)];
  let nodes: RefNode[];
  if ("selector" in target) {
    ({ nodes } = await screen.bySelector(target.selector, selectorMatchLimit, deadline));
  } else {
    const matches = (await matchOnScreen(context, target)).filter(
      ({ node, midWord, wholeWords }) =>
        (options.wholeWords ? wholeWords : !midWord) && !options.excludes?.(node),
    );
    const suited = matches.filter(({ node }) => options.suits?.(node));
    nodes = bestOf(suited.length > 0 ? suited : matches);
  }
  return target.nth === undefined ? nodes : nodes.slice(target.nth, target.nth + 1);
}

function onlyOne(
  { screen }: Looking,
  nodes: RefNode[],
  target: Target,
  options: LocateOptions,
): Located | undefined {
  const [first] = nodes;
  if (!first || nodes.length === 1 || first.unreachable) return first;
  const onScreen = nodes.filter((node) => node.tap);
  // A lazy list shows only some of its other rows, so there the one in view is the better match.
  const oneInView = screen.seek && onScreen.length === 1;
  const sameLink = nodes.every((node) => first.href && destinationOf(node) === first.href);
  if (options.takesFirst || oneInView || sameLink)
    return { ...(onScreen[0] ?? first), matches: nodes.length };
  const candidates = nodes.slice(0, listedCandidates).map(labelOf);
  throw new AtlError(
    "ambiguous",
    `${nodes.length} elements match ${describeTarget(target)}: ${candidates.join("; ")}.`,
    "Use one's ref, or narrow it with `role`, `row` or `nth`.",
    { candidates },
  );
}

async function pick(context: Looking, target: Target, options: LocateOptions): Promise<Located | undefined> {
  if (!("selector" in target) || target.nth !== undefined) {
    return onlyOne(context, await candidatesFor(context, target, options), target, options);
  }
  const { nodes, total } = await context.screen.bySelector(target.selector, 1, context.deadline);
  return nodes[0] && { ...nodes[0], ...(total > 1 && { matches: total }) };
}

async function miss({ screen, deadline }: Looking, target: Target): Promise<AtlError> {
  const message = `Nothing matches ${describeTarget(target)}.`;
  if (!("text" in target)) return new AtlError("not_found", message, "Look at the screen with `observe`.");
  const nodes = outlined(await screen.read({ scope: "screen" }, deadline));
  const names = nearest(target.text, nodes.map(({ name }) => shorten(name, 60)).filter(Boolean), 5);
  const hint =
    names.length > 0
      ? `The nearest names: ${names.map((name) => JSON.stringify(name)).join(", ")}.`
      : "The screen shows no names.";
  return new AtlError("not_found", message, hint, { nearest: names });
}

/** The one element that a target names now. */
export async function locateNow(
  context: Looking,
  target: Target,
  options: LocateOptions = {},
): Promise<Located> {
  const node = await pick(context, target, options);
  if (!node) throw await miss(context, target);
  return node;
}

/** Names an element so that a recording can find it again. The extra looks are made only for a listener. */
export async function summarise(context: ScreenContext, node: RefNode): Promise<TargetSummary> {
  const { ref, role, identifier, secure } = node;
  const name = node.name || node.placeholder || "";
  const summary = { ref, role, name, row: node.row, identifier, secure };
  if (context.hub.events.subscribers === 0) return summary;
  const query: NameQuery = name ? { text: name, by: "name", role } : { text: role, by: "role" };
  // Only a reading that holds the element's twins gives it a row.
  const twins = await candidatesFor(context, query);
  const row = twins.find((other) => other.ref === ref)?.row;
  const alike = row && twins.length > 1 ? await candidatesFor(context, { ...query, row }) : twins;
  const index = alike.findIndex((other) => other.ref === ref);
  const placed = { ...summary, row, nth: alike.length > 1 && index >= 0 ? index : undefined };
  if (name) return placed;
  const { nodes } = await context.screen.read(
    { scope: "page", within: ref, markup: true, everyRef: true },
    context.deadline,
  );
  return { ...placed, selector: nodes.find((other) => other.ref === ref)?.markup?.selector };
}

/** Waits for the target, scrolling a lazy list for it, until `use` accepts it. */
async function awaitTarget<Node extends RefNode>(
  context: ScreenContext,
  target: Target,
  options: LocateOptions,
  use: (node: RefNode) => Promise<Node>,
): Promise<Located<Node>> {
  const { screen, deadline } = context;
  let seeks = 0;
  let seeking = "text" in target;
  const attempt = async (): Promise<Located<Node>> => {
    let node = await pick(context, target, options);
    while (!node && seeking) {
      seeking = (await screen.seek?.(seeks++, deadline)) ?? false;
      // On the way to "Ann", the list may pass "Anna".
      if (seeking) node = await pick(context, target, { ...options, wholeWords: true });
    }
    if (!node) throw await miss(context, target);
    const ready = await use(node).catch((error: unknown) => {
      // It was replaced between the two looks; its name may find the replacement.
      throw hasCode(error, "stale_ref") && !("ref" in target)
        ? new AtlError("not_found", error.message, error.hint)
        : error;
    });
    return { ...ready, matches: node.matches };
  };
  const node = await waitUntil(context, attempt, context.targetWaitEndsAt);
  context.targets.push(await summarise(context, node));
  return node;
}

/** Waits for the target to exist, seen or not. */
export function locate(
  context: ScreenContext,
  target: Target,
  options: LocateOptions = {},
): Promise<Located> {
  return awaitTarget(context, target, options, async (node) => node);
}

/** Waits for the target to be in view, still and uncovered. */
export function inView(context: ScreenContext, target: Target): Promise<Located<Reached>> {
  return awaitTarget(context, target, {}, ({ ref }) => context.screen.reach(ref, context.deadline));
}

export function notActionable(node: RefNode, why: string, hint: string): AtlError {
  return new AtlError("not_actionable", `${labelOf(node)} is ${why}.`, hint);
}

/** Waits for the target to be in view, still, uncovered and enabled. */
export function actionable(
  context: ScreenContext,
  target: Target,
  options: LocateOptions & { writes?: boolean } = {},
): Promise<Located<Reached>> {
  return awaitTarget(context, target, options, async (node) => {
    if (node.disabled) throw notActionable(node, "disabled", "Do what enables it first.");
    if (options.writes && node.readOnly) throw notActionable(node, "read-only", "Choose another field.");
    return context.screen.reach(node.ref, context.deadline);
  });
}
