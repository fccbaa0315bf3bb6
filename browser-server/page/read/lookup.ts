import type { Box, RefNode } from "../../../core/screen/model.ts";
import { bodyOf, listOf } from "../builtins.ts";
import { shadowOf } from "../dom/shadows.ts";
import { activeElement, closest, isElement, queryDeep, rootsIn } from "../dom/tree.ts";
import { codeEditorOf, controlMeantBy } from "../dom/widgets.ts";
import { Failure } from "../failure.ts";
import { assignKeys, lookUp } from "../refs/registry.ts";
import { describe, isHidden } from "./describe.ts";
import { Markup } from "./markup.ts";
import { viewWithin } from "./reading.ts";
import { takesText } from "./state.ts";

const maxTextLength = 10_000;

function byXPath(path: string): Element[] {
  const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = listOf({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index) as Node);
  return nodes.flatMap((node) => (isElement(node) ? node : (node.parentElement ?? [])));
}

/** `host >>> inner` steps into one element's shadow tree; a plain selector is tried in every tree. */
function byCss(selector: string): Element[] {
  const [first = "", ...steps] = selector.split(" >>> ");
  return steps.reduce(
    (hosts, step) => hosts.flatMap((host) => listOf(shadowOf(host)?.querySelectorAll(step) ?? [])),
    queryDeep(first),
  );
}

/** `host inner`, written as if there were no boundary between the two. */
function acrossShadows(selector: string): Element[] {
  const [, outer, inner] = /^([^,]*[^\s>+~,])\s+([^\s>+~,()[\]]+(?:\[[^\]]*\])*)$/.exec(selector) ?? [];
  if (!outer || !inner || rootsIn(document).length === 1) return [];
  return queryDeep(outer).flatMap((host) => queryDeep(inner, host));
}

function matching(selector: string): Element[] {
  try {
    if (selector.startsWith("xpath=")) return byXPath(selector.slice("xpath=".length));
    const found = byCss(selector);
    return found.length > 0 ? found : acrossShadows(selector);
  } catch {
    throw new Failure(
      "bad_request",
      `${selector} is not a valid selector.`,
      "Give CSS, or `xpath=` and an XPath that selects elements.",
    );
  }
}

function withKeys(elements: Element[], view: Box): RefNode[] {
  const markup = new Markup();
  const found = elements.map((element) => ({
    element,
    node: { ...describe(element, view, undefined, maxTextLength), markup: markup.of(element) },
  }));
  assignKeys(found);
  return found.map(({ node }) => node as RefNode);
}

export function select(
  selector: string,
  limit: number,
  view?: Box | null,
): { nodes: RefNode[]; total: number } {
  const all = [...new Set(matching(selector))];
  const shown: Element[] = [];
  const hidden: Element[] = [];
  for (const match of all) {
    if (shown.length >= limit) break;
    const element = controlMeantBy(match);
    (isHidden(element) ? hidden : shown).push(element);
  }
  return { nodes: withKeys(shown.concat(hidden).slice(0, limit), viewWithin(view)), total: all.length };
}

export function describeKey(key: string, view?: Box | null): RefNode {
  const { element, role, row } = lookUp(key);
  return { ...describe(element, viewWithin(view), role), row, ref: key };
}

export function focused(view?: Box | null): RefNode | null {
  const active = activeElement();
  if (!active || (active === bodyOf(document) && !takesText(active))) return null;
  return withKeys([closest(active, codeEditorOf) ?? active], viewWithin(view))[0] ?? null;
}
