/** What an element stands for, as opposed to which DOM node it happens to be. */
import type { ScreenNode } from "../../../core/screen/model.ts";
import { attribute, matches } from "../builtins.ts";
import { parentOf } from "../dom/tree.ts";
import { captionsOf, cleaned, hasLetters, namesOf } from "../read/names.ts";
import { areAlike, neighboursOf, rowMarkup, type Row, type Rows } from "../read/rows.ts";
import { identifierOf } from "../read/state.ts";

export interface Identity {
  /** Equal for an element and the one that a re-render puts in its place. */
  print: string;
  name: string;
  /** Its row's lasting words, and those of the rows around it. */
  row?: { words: string[]; others: string[][] };
  /** The first words of its group, where it is in no row. */
  nearby: string;
  /** For an element that is itself an item of a list, the words of the items beside it. */
  beside?: string;
  /** Nothing tells it from a neighbour, so only the very same node will do. */
  twin: boolean;
}

/** A quantity, price, clock or age changes while its item stays; a longer number may be the item's own. */
const passing = /^(?:\d{1,2}|\P{L}*(?:\p{Sc}|%|\d[.:]\d)\P{L}*|.* ago)$/u;

const wrappers = 2;

const ownWords = (element: Element): string => cleaned(element.textContent.slice(0, 300));

function lastingWords({ key, pieces }: Row): string[] {
  return pieces.filter((piece, index) => index < key.length || !passing.test(piece));
}

/** A form's groups look like rows, but each has a field of its own, and messages come and go in them. */
function isFormGroup(field: Element, { role, name }: ScreenNode, row: Row): boolean {
  if (!matches(field, "input,textarea,select") || !hasLetters(name) || matches(row.element, rowMarkup))
    return false;
  return row.neighbours.every(({ element }) => {
    const others = [...element.getElementsByTagName(field.localName)].slice(0, 10);
    return others.every((other) => namesOf(other, role, captionsOf(other, role)).name !== name);
  });
}

/** Undefined unless the element, or a wrapper that holds little else, is one of several or is marked up as an item. */
function itemsBeside(element: Element, up: number): Element[] | undefined {
  const alike = neighboursOf(element).filter((other) => areAlike(element, other));
  if (alike.length > 0 || matches(element, `${rowMarkup},[role=option]`)) return alike;
  const parent = parentOf(element);
  return parent && up > 0 && parent.childElementCount <= 3 ? itemsBeside(parent, up - 1) : undefined;
}

export function identify(element: Element, node: ScreenNode, rows: Rows): Identity {
  const isControl = node.kind === "control";
  const name = isControl && node.role !== "clickable" ? node.name : ownWords(element);
  const around = rows.around(element);
  const inRow = around && !isFormGroup(element, node, around) ? around : undefined;
  const row = inRow && { words: lastingWords(inRow), others: inRow.neighbours.map(({ pieces }) => pieces) };
  const label = identifierOf(element) ?? attribute(element, "href") ?? attribute(element, "name");
  const nearby = row || !isControl ? "" : rows.nearby(element);
  return {
    print: `${element.localName}\t${name}\t${label}\t${row?.words.join("\n") ?? (label ? "" : nearby)}`,
    name,
    row,
    nearby,
    beside: node.editable
      ? undefined
      : itemsBeside(element, row ? 0 : wrappers)
          ?.map(ownWords)
          .join("\n"),
    twin: inRow?.twin ?? false,
  };
}

/** A row whose words changed is the same item only if it alone changed, and kept words that are its own. */
function isSameRow(was: NonNullable<Identity["row"]>, is: NonNullable<Identity["row"]>): boolean {
  if (was.words.join("\n") === is.words.join("\n")) return true;
  const others = was.others.flat();
  if (others.length === 0 || others.join("\n") !== is.others.flat().join("\n")) return false;
  return was.words.some((piece) => hasLetters(piece) && is.words.includes(piece) && !others.includes(piece));
}

/** Whether a node that is still in the page still shows the same item. Lists reuse nodes for others. */
export function isSameItem(was: Identity, is: Identity, wasActedOn: boolean): boolean {
  if (was.print === is.print) return true;
  if (was.row && is.row && !isSameRow(was.row, is.row)) return false;
  // Plain elements are known for a list only while there are several.
  if (was.row && !is.row && is.nearby !== was.row.words[0]) return false;
  if (!was.row && is.row && was.nearby && was.nearby !== is.row.words[0]) return false;
  if (was.name === is.name || (was.beside ?? is.beside) === undefined) return true;
  // In a list, "Play" may turn into "Pause" when it is tapped, but not while its neighbours change too.
  return wasActedOn && was.beside === is.beside;
}
