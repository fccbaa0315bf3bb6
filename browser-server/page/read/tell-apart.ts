/** Gives controls the words of their row, where their own names do not tell them apart. */
import type { ScreenNode } from "../../../core/screen/model.ts";
import { shorten } from "../../../core/screen/text.ts";
import { hasLetters, hasWords } from "./names.ts";
import { Rows } from "./rows.ts";
import type { Found } from "./walk.ts";

const maxRowLength = 80;
const maxCaptionLength = 40;

const labelOf = ({ role, name, row }: ScreenNode): string => `${role} ${name} ${row}`;

/** Tells which controls read the same as another. Links that lead to one place need no telling apart. */
function namesakes(controls: Found[]): Found[] {
  const targets = new Map<string, Set<unknown>>();
  for (const { node } of controls) {
    const target = node.href && !/#$|^javascript:/.test(node.href) ? node.href : node;
    targets.set(labelOf(node), (targets.get(labelOf(node)) ?? new Set()).add(target));
  }
  return controls.filter(({ node }) => targets.get(labelOf(node))?.size !== 1);
}

export function tellApart(found: Found[]): void {
  const controls = found.filter(({ node }) => node.kind === "control");
  const nameless = controls.filter(({ node }) => !hasWords(node.name));
  const rows = new Rows({ drawnOnly: true });
  for (const { element, node } of new Set([...nameless, ...namesakes(controls)])) {
    const words = rows.around(element)?.key ?? [rows.nearby(element)];
    node.row = shorten(words.filter((piece) => piece !== node.name).join(" "), maxRowLength) || undefined;
  }

  // A "row" that several nameless controls share is a whole section; the words before each say more.
  const unclear = new Set(namesakes(nameless));
  let caption = "";
  for (const item of found) {
    const { node } = item;
    if (node.kind !== "control" && hasLetters(node.name)) caption = shorten(node.name, maxCaptionLength);
    else if (caption && (unclear.has(item) || (node.editable && !node.name && !node.row))) node.row = caption;
  }
}

/** A target's `row` may be any words of the row, whether or not the outline needed them. */
export function addRowWords(found: Found[]): void {
  const rows = new Rows({ drawnOnly: true });
  for (const { element, node } of found) {
    node.rowWords = (rows.around(element)?.pieces ?? [rows.nearby(element)]).join(" ");
  }
}
