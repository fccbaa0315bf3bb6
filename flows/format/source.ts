import { isUtf8 } from "node:buffer";
import {
  isAlias,
  isMap,
  isScalar,
  LineCounter,
  parseDocument,
  type Alias,
  type ParsedNode,
  type Scalar,
} from "yaml";
import { quoted, shorten } from "../../core/screen/text.ts";
import { flowLimits } from "./limits.ts";
import { Mistake, type Place } from "./mistakes.ts";

/** Every scalar stays text, so that `007`, `no` and `1.10` are not changed before their use is known. */
export interface Text {
  kind: "text";
  at: Place;
  text: string;
  /** Written without quotes. */
  plain: boolean;
}

export interface List<Leaf = Text> {
  kind: "list";
  at: Place;
  items: Value<Leaf>[];
}

export interface Mapping<Leaf = Text> {
  kind: "mapping";
  at: Place;
  entries: Map<string, Value<Leaf>>;
}

export type Value<Leaf = Text> = Leaf | List<Leaf> | Mapping<Leaf>;

export function isBlank(value: Value): boolean {
  return value.kind === "text" && value.plain && value.text === "";
}

/** What a copy from a web page or a chat leaves behind, and YAML would misread or blame on something else. */
const pastingFaults = [
  [/(?<=^|\n)[ -]*(?:\w+:)?\u00a0/, "The line has a no-break space where YAML needs a plain one."],
  [/(?<=^|\n)```/, "The file holds a Markdown fence. Remove the lines that start with ```."],
] as const;

function decode(bytes: Uint8Array, file: string): string {
  if (bytes.length > flowLimits.fileBytes) {
    throw new Mistake({ file, line: 1 }, `The file is over the limit of ${flowLimits.fileBytes} bytes.`);
  }
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  const placeOf = (index: number): Place => ({ file, line: text.slice(0, index).split("\n").length });
  // UTF-16 shows as NULs.
  const undecoded = text.indexOf(isUtf8(bytes) ? "\0" : "\ufffd");
  if (undecoded >= 0) throw new Mistake(placeOf(undecoded), "The file is not UTF-8. Save it as UTF-8.");
  for (const [pattern, message] of pastingFaults) {
    const index = text.search(pattern);
    if (index >= 0) throw new Mistake(placeOf(index), message);
  }
  return text;
}

/** Aliases share their values, so only a walk shows how much a file really holds. */
function refuseBloat(root: Value): void {
  let count = 0;
  (function visit(value: Value, depth: number): void {
    if (depth > flowLimits.nesting) throw tooDeep(value.at);
    if (++count > flowLimits.values) {
      throw new Mistake(value.at, `With its aliases, the file holds over ${flowLimits.values} values.`);
    }
    if (value.kind === "text") return;
    for (const child of value.kind === "list" ? value.items : value.entries.values()) visit(child, depth + 1);
  })(root, 0);
}

function tooDeep(at: Place): Mistake {
  return new Mistake(at, `Values nest more than ${flowLimits.nesting} deep.`);
}

function textOf({ source, type, comment }: Scalar.Parsed, at: Place): Text {
  const plain = type === "PLAIN";
  if (plain && comment && /^\S/.test(comment)) {
    throw new Mistake(at, "A # starts a comment here. Quote the text, or put a space after the #.");
  }
  if (plain && /^[“‘„].*[”’“]$/.test(source)) {
    throw new Mistake(
      at,
      "Curly quotes do not quote in YAML. Replace them with straight ones, or add those.",
    );
  }
  return { kind: "text", at, text: source, plain };
}

/** Reads a YAML file into values that know their lines. */
export function parseSource(bytes: Uint8Array, file: string): Value {
  const text = decode(bytes, file);
  const lineCounter = new LineCounter();
  const placeOf = (offset: number): Place => ({ file, line: lineCounter.linePos(offset).line || 1 });
  // The library's own check for repeated keys takes quadratic time, and its pretty errors quote the file.
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter };
  const document = parseDocument(text, options);
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const at = placeOf(problem.pos[0]);
    if (problem.code === "RESOURCE_EXHAUSTION") throw tooDeep(at);
    if (problem.code === "MULTIPLE_DOCS") throw new Mistake(at, "A file holds one flow, with no second ---.");
    const advice = text[problem.pos[0] - 1] === "$" ? "Inside { } or [ ], quote a text that has ${…}." : "";
    const cause = problem.code === "TAG_RESOLVE_FAILED" ? "Quote a text that starts with !" : problem.message;
    throw new Mistake(at, `This is not valid YAML. ${advice || `${shorten(cause, 120)}.`}`);
  }

  const anchors = new Map<string, Value>();

  function read(node: ParsedNode | null, at: Place, depth: number): Value {
    if (depth > flowLimits.nesting) throw tooDeep(at);
    if (!node) return { kind: "text", at, text: "", plain: true };
    if (isAlias(node)) {
      const value = anchors.get(node.source);
      if (value) return value;
      throw new Mistake(at, "No earlier &anchor has this name. Quote a text that starts with *.");
    }
    const value = readContent(node, at, depth);
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  }

  function readContent(node: Exclude<ParsedNode, Alias.Parsed>, at: Place, depth: number): Value {
    if (isScalar(node)) return textOf(node, at);
    if (!isMap(node)) {
      return {
        kind: "list",
        at,
        items: node.items.map((item) => read(item, placeOf(item.range[0]), depth + 1)),
      };
    }
    const entries = new Map<string, Value>();
    for (const { key, value } of node.items) {
      const keyAt = placeOf(key.range[0]);
      if (!isScalar(key))
        throw new Mistake(keyAt, "A key must be a word. Quote a text that starts with { or [.");
      if (entries.has(key.source)) throw new Mistake(keyAt, `${quoted(key.source)} is given twice.`);
      entries.set(key.source, read(value, keyAt, depth + 1));
    }
    return { kind: "mapping", at, entries };
  }

  const root = read(document.contents, placeOf(document.contents?.range[0] ?? 0), 0);
  refuseBloat(root);
  return root;
}
