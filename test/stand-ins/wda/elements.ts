import { randomUUID } from "node:crypto";
import { WdaError } from "./errors.ts";
import { attributesOf, rectOf } from "./source.ts";
import { descendants, type View } from "./view.ts";

type Attributes = Record<string, string | number | boolean | undefined>;

const comparison = /^\s*(\w+)\s*(==|!=|BEGINSWITH|CONTAINS)\s*("(?:[^"\\]|\\.)*"|'[^']*'|\w+)\s*/;

/** The part of NSPredicate that has comparisons joined by AND and OR. */
function predicate(text: string): (attributes: Attributes) => boolean {
  const [whole, name, operator, literal] = comparison.exec(text) ?? [];
  const [, joiner, rest] = /^(?:(AND|OR)\s(.*))?$/s.exec(text.slice(whole?.length)) ?? [null];
  if (!literal || (whole!.length < text.length && !joiner))
    throw new WdaError("invalid selector", `Unable to parse the format string "${text}"`);
  const given = literal.startsWith('"') ? (JSON.parse(literal) as string) : literal.replace(/^'|'$/g, "");
  const test = (attributes: Attributes) => {
    const wanted = literal in attributes ? String(attributes[literal]) : given;
    const value = attributes[name!] ?? "";
    const held = typeof value === "boolean" ? String(Number(value)) : String(value);
    if (operator === "BEGINSWITH") return held.startsWith(wanted);
    return operator === "CONTAINS" ? held.includes(wanted) : (held === wanted) === (operator === "==");
  };
  if (!joiner) return test;
  const next = predicate(rest!);
  return joiner === "AND"
    ? (attributes) => test(attributes) && next(attributes)
    : (attributes) => test(attributes) || next(attributes);
}

function matcher(using: string, value: string): (attributes: Attributes) => boolean {
  if (using === "class name") return ({ type }) => type === value;
  if (using === "predicate string") return predicate(value);
  if (["accessibility id", "id", "name"].includes(using)) return ({ name }) => name === value;
  throw new WdaError("invalid argument", `Invalid locator requested: ${using}`);
}

const alike = (a: View, b: View) => a.type === b.type && a.id === b.id && a.label === b.label;

/** A session's handles. Each is resolved afresh, as XCTest does, and is stale if its view has gone. */
export class Elements {
  readonly #cache = new Map<string, { view: View; nth: number }>();

  constructor(private readonly settings: Record<string, any>) {}

  handle(view: View, root: View) {
    const id = randomUUID().toUpperCase();
    this.#cache.set(id, {
      view,
      nth: descendants(root)
        .filter((other) => alike(other, view))
        .indexOf(view),
    });
    const { shouldUseCompactResponses = true, elementResponseAttributes = "" } = this.settings;
    const withRect = !shouldUseCompactResponses && elementResponseAttributes.split(",").includes("rect");
    // The runner's keys come in no set order.
    return {
      ...(withRect && { rect: rectOf(view) }),
      ELEMENT: id,
      "element-6066-11e4-a52e-4f735466cecf": id,
    };
  }

  find({ using, value }: { using: string; value: string }, root: View, within = root) {
    const matches = matcher(using, value);
    return descendants(within)
      .filter((view) => matches(attributesOf(view, root.rect)))
      .map((view) => this.handle(view, root));
  }

  resolve(id: string, root: View) {
    const known = this.#cache.get(id);
    const view = known && descendants(root).filter((other) => alike(other, known.view))[known.nth];
    if (view) return view;
    throw new WdaError(
      "stale element reference",
      `The element identified by "${id}" is either not present or it has expired from the internal cache.`,
    );
  }
}
