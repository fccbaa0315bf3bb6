import { overlap, type Dialog, type Reading, type ScreenNode } from "./model.ts";
import { headerOf, labelOf, lineOf, outlined, outlineOf, positionOf, whereaboutsOf } from "./outline.ts";
import { budgeted, screenBudget } from "./show.ts";
import { counted, quoted, shorten, tidy } from "./text.ts";

const listedLosses = 6;
const maxLossLength = 70;

export function describeDialog({ type, text }: Dialog): string {
  return `! ${type} dialog: ${quoted(tidy(text), 500)}. Answer it with \`dialog\`.`;
}

/** Controls are the same if their refs are; words, if they read the same. Repeats pair up in order. */
function keyed(nodes: ScreenNode[]): Map<string, ScreenNode> {
  const repeats = new Map<string, number>();
  return new Map(
    nodes.map((node) => {
      const identity = node.kind === "control" && node.ref ? node.ref : lineOf(node);
      const repeat = repeats.get(identity) ?? 0;
      repeats.set(identity, repeat + 1);
      return [`${repeat} ${identity}`, node];
    }),
  );
}

/** Whether the scrolling between two readings is enough to explain a node's absence from the second. */
function scrolledAway({ box }: ScreenNode, before: Reading, after: Reading): boolean {
  if (!before.scroll || !after.scroll || positionOf(before) === positionOf(after)) return false;
  const moved = {
    ...box,
    x: box.x + before.scroll.x - after.scroll.x,
    y: box.y + before.scroll.y - after.scroll.y,
  };
  return (overlap(moved, { x: 0, y: 0, ...after.viewport })?.height ?? 0) < box.height - 1;
}

function lossLines(lost: ScreenNode[]): string[] {
  const lines = lost
    .slice(0, listedLosses)
    .map((node) => `- ${shorten(node.kind === "control" ? labelOf(node) : lineOf(node), maxLossLength)}`);
  return lost.length > listedLosses ? [...lines, `- and ${lost.length - listedLosses} more`] : lines;
}

/** The keys of the nodes that have no repeat, whose order is therefore known. */
function singles(nodes: Map<string, ScreenNode>): Set<string> {
  return new Set([...nodes.keys()].filter((key) => key.startsWith("0 ") && !nodes.has(`1${key.slice(1)}`)));
}

/** Rows that were only put in another order, as by a sort or a drag, are a change too. */
function reordered(was: Map<string, ScreenNode>, is: Map<string, ScreenNode>, scrolled: boolean): boolean {
  // After a scroll, the same words may be another part of the page.
  const isSure = (key: string): boolean => !scrolled || is.get(key)?.kind === "control";
  const [before, after] = [singles(was), new Set([...singles(is)].filter(isSure))];
  const earlier = [...before].filter((key) => after.has(key));
  return [...after].filter((key) => before.has(key)).some((key, index) => key !== earlier[index]);
}

/**
 * What the screen lost (`-`), gained (`+`) and changed (`~`): empty if nothing. After a navigation,
 * or where it is the shorter way to say it, the new outline.
 */
export function describeChanges(before: Reading | undefined, after: Reading): string {
  const whole = (): string => budgeted(outlineOf(after)).outline;
  if (before === after) return "";
  if (before?.document !== after.document) return whole();

  const outOfView = new Set(before.outOfView?.());
  const shown = outlined(before);
  const was = keyed(shown.filter((node) => !outOfView.has(node)));
  const is = keyed(outlined(after));
  const passed = shown.length - was.size;
  const lost = [...was].filter(([key, node]) => !is.has(key) && !scrolledAway(node, before, after));
  const news = [...is].flatMap(([key, node]) => {
    const earlier = was.get(key);
    if (!earlier) return [`+ ${lineOf(node)}`];
    // Its row is named only while a namesake is in view, and that is no change to it.
    const changed =
      lineOf({ ...earlier, row: node.row }) !== lineOf(node) || (node.secure && earlier.value !== node.value);
    return changed ? [`~ ${lineOf(node)}`] : [];
  });
  const nothingKept = is.size > 0 && ![...is.keys()].some((key) => was.has(key));
  if (
    reordered(was, is, passed > 0 || positionOf(before) !== positionOf(after)) ||
    (nothingKept && shown.length > listedLosses)
  )
    return whole();

  const lines = [...lossLines(lost.map(([, node]) => node)), ...news];
  if (whereaboutsOf(before) !== whereaboutsOf(after)) lines.unshift(`now: ${headerOf(after)}`);
  else if (before.scroll?.y !== after.scroll?.y && positionOf(after))
    lines.unshift(`now: ${positionOf(after)}`);
  else if (passed > 0) lines.unshift(`now: ${counted(passed, "line")} out of view`);
  lines.push(...after.gaps.filter((gap) => !before.gaps.includes(gap)).map((gap) => `! ${tidy(gap)}`));
  const changes = lines.join("\n");
  return changes.length > screenBudget ? whole() : changes;
}
