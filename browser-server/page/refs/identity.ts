/** What an element stands for, as opposed to which DOM node it happens to be. */
import type { ScreenNode } from "../../../core/screen/model.ts";
import { attribute } from "../builtins.ts";
import { cleaned } from "../read/names.ts";
import { areAlike, neighboursOf, startsWith, type Rows } from "../read/rows.ts";
import { identifierOf } from "../read/state.ts";

export interface Identity {
  /** Equal for an element and the one that a re-render puts in its place. */
  print: string;
  name: string;
  /** The words that mark its row out. */
  rowKey?: string[];
  /** The words of the like controls beside it, for a control that is itself an item of a list. */
  beside: string;
  /** Nothing tells it from a neighbour, so only the very same node will do. */
  twin: boolean;
}

const ownWords = (element: Element): string => cleaned(element.textContent.slice(0, 300));

export function identify(element: Element, node: ScreenNode, rows: Rows): Identity {
  const isControl = node.kind === "control";
  const name = isControl && node.role !== "clickable" ? node.name : ownWords(element);
  const row = rows.around(element);
  const label = identifierOf(element) ?? attribute(element, "href") ?? attribute(element, "name");
  const place = row?.key.join("\n") ?? (label || !isControl ? "" : rows.nearby(element));
  const beside = neighboursOf(element).filter((other) => !node.editable && areAlike(element, other));
  return {
    print: `${element.localName}\t${name}\t${label}\t${place}`,
    name,
    rowKey: row?.key,
    beside: beside.map(ownWords).join("\n"),
    twin: row?.twin ?? false,
  };
}

/** Whether a node that is still in the page still shows the same item. Lists reuse nodes for others. */
export function isSameItem(element: Element, was: Identity, is: Identity, rows: Rows): boolean {
  if (was.print === is.print) return true;
  if (was.rowKey) {
    const row = rows.around(element);
    if (row && !startsWith(row.pieces, was.rowKey)) return false;
    if (!row && rows.nearby(element) !== was.rowKey[0]) return false;
  }
  // "Play" may turn into "Pause", but not while its neighbours change too.
  return was.name === is.name || was.beside === is.beside;
}
