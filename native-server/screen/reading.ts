import type { Dialog, Reading, RefNode, ScreenNode, TextRun } from "../../core/screen/model.ts";
import type { ReadOptions } from "../../core/screen/screen.ts";
import { alertWith, maxTreeDepth } from "../device.ts";
import { isReachable, type Item } from "../tree/place.ts";
import type { Refs } from "../tree/refs.ts";
import { itemsIn, type Tree } from "../tree/tree.ts";

function nodeOf(item: Item, ref: string | undefined): ScreenNode {
  const { description, depth, box, tap } = item;
  // Spread last: fields added after a spread cost several times as much.
  return { ref, depth, box, tap, unreachable: !isReachable(item) || undefined, ...description };
}

export function refNodeOf(item: Item, refs: Refs): RefNode {
  return nodeOf(item, refs.refOf(item)) as RefNode;
}

function beyondOf(items: Item[]): Reading["beyond"] {
  const beyond: Reading["beyond"] = {};
  for (const { side, description } of items) {
    if (!side || description.exactOnly) continue;
    const summary = (beyond[side] ??= { controls: 0, headings: [] });
    if (description.kind === "control") summary.controls = (summary.controls ?? 0) + 1;
    if (description.kind === "heading") summary.headings.push(description.name);
  }
  beyond.above?.headings.reverse();
  return beyond;
}

function gapsOf({ depth, items }: Tree): string[] {
  if (depth >= maxTreeDepth - 1)
    return [
      `The app nests views ${maxTreeDepth} or more deep, and XCTest reads no deeper: check a screenshot for what is missing.`,
    ];
  const blank = !items.some(({ tap, description }) => tap && !description.exactOnly);
  return blank
    ? [
        "XCTest reports nothing visible. The screen may be off, loading or drawn without labels: check a screenshot.",
      ]
    : [];
}

export function readingOf(
  tree: Tree,
  options: ReadOptions & { outer?: Item; bundleId?: string },
  refs: Refs,
): Reading {
  const { scope, outer, mentioning, everyRef, renumber, bundleId } = options;
  const inside = outer ? itemsIn(tree, outer.element) : tree.items;
  const listed = inside.filter(
    ({ tap, side, description }) =>
      tap || (side ? scope === "page" : mentioning !== undefined && description.kind === "control"),
  );
  if (renumber) {
    refs.renumber();
    for (const item of listed) if (renumber(nodeOf(item, undefined))) refs.refOf(item);
  }
  const nodes = listed.map((item) =>
    nodeOf(item, everyRef || item.description.kind === "control" ? refs.refOf(item) : undefined),
  );
  const identities = listed.map((item) => refs.identityOf(item));
  const { width, height } = tree.layers.screen;
  return {
    document: `${bundleId ?? tree.appName} ${tree.screenName}`,
    title: tree.appName,
    bundleId,
    viewport: { width, height },
    nodes,
    outOfView: () => nodes.filter((_, at) => identities[at]?.item?.side ?? identities[at]?.scrolledOff),
    beyond: scope === "page" ? {} : beyondOf(inside),
    gaps: gapsOf(tree),
  };
}

export function textRunsOf({ items }: Tree): TextRun[] {
  return items.flatMap(({ tap, description, captions, box }) => {
    if (!tap) return [];
    if (captions.length > 0)
      return captions.map((caption) => ({ text: caption.label || caption.value, box: caption.box }));
    const { editable, secure, value, placeholder, name } = description;
    const text = editable && !secure ? value || placeholder || name : name;
    return text ? [{ text, box }] : [];
  });
}

export function alertOf({ layers: { modal }, items }: Tree): Dialog | undefined {
  if (modal?.type !== "Alert") return undefined;
  const inside = items.find((item) => item.element === modal)?.children ?? [];
  const named = (role: string): string[] =>
    inside.filter(({ description }) => description.role === role).map(({ description }) => description.name);
  return alertWith([modal.label, ...named("staticText")].filter(Boolean).join("\n"), named("button"));
}
