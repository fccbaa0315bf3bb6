import { centreOf, contains, type ScreenNode } from "./model.ts";
import { fold } from "./text.ts";

export const matchFields = [
  "any",
  "label",
  "value",
  "identifier",
  "type",
  "role",
  "text",
  "placeholder",
  "testid",
] as const;

export interface NameQuery {
  text: string;
  /** `name` is what a target compares: all of `any` but the value. */
  by: (typeof matchFields)[number] | "name";
  role?: string;
  row?: string;
}

const exact = 0;
const wholeWords = 1;
const wordStart = 2;
const midWord = 3;

/** Letters of scripts that put spaces between words. */
const wordCharacter = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;

function closeness(wanted: string, words: string): number | undefined {
  if (words === wanted) return exact;
  const joins = (at: number): boolean =>
    wordCharacter.test(words[at - 1] ?? "") && wordCharacter.test(words[at] ?? "");
  // "Row 2" is no short form of "Row 29".
  const splitsNumber = (at: number): boolean => /^\d\d$/.test(words.slice(at - 1, at + 1));
  let best: number | undefined;
  for (let at = words.indexOf(wanted); at >= 0 && best !== wholeWords; at = words.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    best = Math.min(
      best ?? midWord,
      joins(at) || splitsNumber(end) ? midWord : joins(end) ? wordStart : wholeWords,
    );
  }
  return best;
}

/** "Female" does not have "Male". */
export function hasWholeWords(text: string, wanted: string): boolean {
  const words = fold(wanted);
  return words !== "" && (closeness(words, fold(text)) ?? midWord) <= wholeWords;
}

function rowCloseness(wanted: string, { row = "", rowWords = "" }: ScreenNode): number | undefined {
  const fit = Math.min(...[row, rowWords].map((words) => closeness(wanted, fold(words)) ?? Infinity));
  return fit === Infinity ? undefined : fit;
}

function foldRole(role: string): string {
  return fold(role).replace(/^xcuielementtype/, "");
}

function wordsOf(node: ScreenNode, by: NameQuery["by"]): { partly: (string | undefined)[]; wholly?: string } {
  const value = node.secure ? undefined : node.value;
  switch (by) {
    case "name":
      return { partly: [node.name, node.text, node.placeholder], wholly: node.identifier };
    case "any":
      return { partly: [node.name, node.text, node.placeholder, value], wholly: node.identifier };
    case "label":
      return { partly: [node.name] };
    case "text":
      return { partly: [node.text ?? node.name] };
    case "value":
      return { partly: [value] };
    case "placeholder":
      return { partly: [node.placeholder] };
    case "identifier":
      return { partly: [node.identifier] };
    case "testid":
      return { partly: [], wholly: node.identifier };
    case "type":
    case "role":
      return { partly: [], wholly: node.role };
  }
}

export interface Match<Node> {
  node: Node;
  /** Lower is better. */
  rank: number;
  /** The text begins inside a word, as "OK" does in "Cookies": too weak to act on. */
  midWord: boolean;
  wholeWords: boolean;
}

/** The text that a reader can narrow its work to. */
export function mentionOf({ text, by }: NameQuery): string {
  return by === "type" || by === "role" ? foldRole(text) : fold(text);
}

/** Every node that answers to the query, in reading order. */
export function matchNodes<Node extends ScreenNode>(nodes: Node[], query: NameQuery): Match<Node>[] {
  const wanted = mentionOf(query);
  const role = query.role === undefined ? undefined : foldRole(query.role);
  const row = query.row === undefined ? undefined : fold(query.row);
  return nodes.flatMap((node) => {
    if (!wanted || (role !== undefined && fold(node.role) !== role)) return [];
    const rowFit = row === undefined ? exact : rowCloseness(row, node);
    const { partly, wholly } = wordsOf(node, query.by);
    const fits = partly.map((words) => (words ? (closeness(wanted, fold(words)) ?? Infinity) : Infinity));
    const wordFit = Math.min(...fits);
    const fit = wholly !== undefined && fold(wholly) === wanted ? exact : wordFit;
    if (rowFit === undefined || rowFit > wholeWords || fit === Infinity || (node.exactOnly && fit !== exact))
      return [];
    const criteria = [
      fit,
      rowFit,
      node.unreachable,
      node.kind !== "control",
      fit !== wordFit,
      node.exactOnly,
    ];
    return [
      {
        node,
        rank: criteria.reduce<number>((rank, next) => rank * 4 + Number(next ?? 0), 0),
        midWord: fit === midWord,
        wholeWords: fit <= wholeWords,
      },
    ];
  });
}

function areTwins(outer: ScreenNode, inner: ScreenNode): boolean {
  const nested = inner.depth > outer.depth || contains(inner.box, centreOf(outer.box));
  return nested && inner.box.width > 0 && contains(outer.box, centreOf(inner.box));
}

/** A control and its own text, or twins at one place, count once. Of a row and its switch, the switch stays. */
export function withoutTwins<Node extends ScreenNode>(nodes: Node[]): Node[] {
  const kept: Node[] = [];
  for (const node of nodes) {
    const last = kept.at(-1);
    if (!last || !areTwins(last, node)) kept.push(node);
    else if (node.kind === "control" && (last.kind !== "control" || node.checked !== undefined))
      kept[kept.length - 1] = node;
  }
  return kept;
}

/** The nodes that share the best rank. */
export function bestOf<Node extends ScreenNode>(matches: Match<Node>[]): Node[] {
  const best = matches.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  return withoutTwins(matches.filter(({ rank }) => rank === best).map(({ node }) => node));
}
