/** The words around a control: what tells one "Delete" from the next. */
import { attribute, bodyOf, matches, styleOf } from "../builtins.ts";
import { childrenOf, isElement, isText, parentOf } from "../dom/tree.ts";
import { editingHosts } from "../dom/widgets.ts";
import { cleaned, hasLetters, hasWords } from "./names.ts";

const maxPieces = 12;
const maxPieceLength = 80;
const neighboursEachWay = 3;
const maxClimb = 8;
export const rowMarkup = "li,tr,article,[role=row],[role=listitem]";
/** Buttons' own words are left out: they repeat from row to row, and change as they are used. */
const unread = `script,style,select,textarea,svg,button,[role=button],${editingHosts}`;

export interface Row {
  element: Element;
  neighbours: { element: Element; pieces: string[] }[];
  /** The row's first words, as many as it takes to tell it from its neighbours. */
  key: string[];
  pieces: string[];
  /** A neighbour reads just the same. */
  twin: boolean;
}

function gather(
  element: Element,
  skips: (element: Element) => boolean,
  pieces: string[],
  most = maxPieces,
): string[] {
  const children = childrenOf(element);
  for (let index = 0; index < children.length && pieces.length < most; index++) {
    const child = children[index] as Node;
    if (isText(child)) {
      if (hasWords(child.data)) pieces.push(cleaned(child.data.slice(0, 400)).slice(0, maxPieceLength));
    } else if (isElement(child) && !skips(child)) gather(child, skips, pieces, most);
  }
  return pieces;
}

const firstClass = (element: Element): string | undefined => attribute(element, "class")?.split(" ")[0];

export function areAlike(a: Element, b: Element | null): boolean {
  return b?.localName === a.localName && firstClass(a) === firstClass(b);
}

function repeats(element: Element): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) =>
      areAlike(element, other) &&
      other?.childElementCount === element.childElementCount &&
      other.lastElementChild?.localName === element.lastElementChild?.localName,
  );
}

export function neighboursOf(element: Element): Element[] {
  const neighbours: Element[] = [];
  for (const way of ["previousElementSibling", "nextElementSibling"] as const) {
    for (
      let other = element[way], count = 0;
      other && count < neighboursEachWay;
      other = other[way], count++
    ) {
      if (other.localName === element.localName) neighbours.push(other);
    }
  }
  return neighbours;
}

const startsWith = (pieces: string[], key: string[]): boolean =>
  key.every((piece, index) => pieces[index] === piece);

/** Remembers what it has read, so make one for each look at the page. */
export class Rows {
  readonly #pieces = new Map<Element, string[]>();
  readonly #firsts = new Map<Element, string>();
  readonly #rows = new Map<Element, Row>();

  readonly #skips: (element: Element) => boolean;

  /** Hidden words help to identify an item, but must not be shown. */
  constructor({ drawnOnly = false } = {}) {
    this.#skips = (element) => matches(element, unread) || (drawnOnly && styleOf(element).display === "none");
  }

  /** The list item, table row or repeated card that an element is in. */
  around(element: Element): Row | undefined {
    let box: Element | null = matches(element, rowMarkup) ? element : parentOf(element);
    for (let up = 0; box && box !== bodyOf(document) && up < maxClimb; box = parentOf(box), up++) {
      const isRow = matches(box, rowMarkup) || (!matches(box, "td,th") && repeats(box));
      if (!isRow) continue;
      if (this.#piecesOf(box).length > 0) return this.#row(box);
    }
    return undefined;
  }

  /** The first words of the nearest group that has any, for a control that is in no row. */
  nearby(element: Element): string {
    // The rows of a list beside it are about something else.
    const skips = (other: Element): boolean => this.#skips(other) || matches(other, "ul,ol,tbody,nav");
    for (let box = parentOf(element), up = 0; box && up < maxClimb; box = parentOf(box), up++) {
      if (box === bodyOf(document)) break;
      const first = this.#firsts.get(box) ?? gather(box, skips, [], 1)[0] ?? "";
      this.#firsts.set(box, first);
      if (first) return first;
    }
    return "";
  }

  #piecesOf(element: Element): string[] {
    const pieces = this.#pieces.get(element) ?? gather(element, this.#skips, []);
    this.#pieces.set(element, pieces);
    return pieces;
  }

  #row(element: Element): Row {
    const known = this.#rows.get(element);
    if (known) return known;
    const pieces = this.#piecesOf(element);
    const neighbours = neighboursOf(element).map((other) => ({
      element: other,
      pieces: this.#piecesOf(other),
    }));
    const others = neighbours.map((other) => other.pieces);
    // A leading number may only be the row's position, so the key runs at least to the first word.
    let length = pieces.findIndex(hasLetters) + 1 || pieces.length;
    const shared = (): boolean => others.some((other) => startsWith(other, pieces.slice(0, length)));
    while (length < pieces.length && shared()) length++;
    const twin = others.some((other) => other.length === pieces.length && startsWith(other, pieces));
    const row = { element, neighbours, key: pieces.slice(0, length), pieces, twin };
    this.#rows.set(element, row);
    return row;
  }
}
