/** Gives controls the words of their row, where their own names do not tell them apart. */
import { groupBy } from "../../../core/group-by.ts";
import { destinationOf } from "../../../core/screen/model.ts";
import { shorten } from "../../../core/screen/text.ts";
import { encloses } from "../dom/tree.ts";
import { hasLetters, hasWords } from "./names.ts";
import { Rows } from "./rows.ts";
import type { Found } from "./walk.ts";

/** As much as an outline shows, so that a caller can give it back as a target's `row`. */
const maxRowLength = 50;

function groupsOf(items: Found[], keyOf: (item: Found) => unknown): Found[][] {
  return [...groupBy(items, keyOf).values()];
}

/** Links that lead to one place need no telling apart. */
function leadApart(namesakes: Found[]): boolean {
  return new Set(namesakes.map(({ node }) => destinationOf(node) ?? node)).size > 1;
}

/** The last piece is the one that differs from the neighbours', so it is the last to be cut. */
function abridged(pieces: string[]): string {
  const whole = pieces.join(" ");
  if (whole.length <= maxRowLength || pieces.length < 2) return shorten(whole, maxRowLength);
  const last = shorten(pieces.at(-1) as string, 0.6 * maxRowLength);
  return `${shorten(whole, maxRowLength - last.length - 1)} ${last}`;
}

export function tellApart(found: Found[]): void {
  const rows = new Rows({ drawnOnly: true });
  const wordsFor = ({ element, node }: Found): string =>
    abridged((rows.around(element)?.key ?? [rows.nearby(element)]).filter((piece) => piece !== node.name));
  const unclear = new Set<Found>();

  const controls = found.filter(({ node }) => node.kind === "control");
  for (const group of groupsOf(controls, ({ node }) => `${node.role} ${node.name}`)) {
    const isNamed = hasWords(group[0]?.node.name ?? "");
    if (isNamed && !leadApart(group)) continue;
    const words = group.map(wordsFor);
    if (isNamed && new Set(words).size === 1) continue;
    group.forEach(({ node }, index) => (node.row = words[index] || undefined));
    // A "row" that several of them share is a whole section; the words before each say more.
    for (const sharers of groupsOf(group, ({ element, node }) => rows.around(element)?.element ?? node.row))
      for (const item of sharers)
        if (sharers.length > 1 || (item.node.editable && !item.node.row)) unclear.add(item);
  }

  let before: Found | undefined;
  for (const item of found) {
    const { element, node } = item;
    if (node.kind !== "control" && hasLetters(node.name)) before = item;
    if (!before || !unclear.has(item)) continue;
    const row = rows.around(element)?.element;
    if (row && !encloses(row, before.element)) continue;
    node.row = abridged([...new Set([(row && node.row) ?? "", before.node.name])].filter(Boolean));
  }
}

/** A target's `row` may be any words of the row, whether or not the outline needed them. */
export function addRowWords(found: Found[]): void {
  const rows = new Rows({ drawnOnly: true });
  for (const { element, node } of found) {
    node.rowWords = (rows.around(element)?.pieces ?? [rows.nearby(element)]).join(" ");
  }
}
