import { roundBox, overlap, type Box, type ScreenNode } from "../../../core/screen/model.ts";
import { fold } from "../../../core/screen/text.ts";
import { boxOf, styleOf, titleOf } from "../builtins.ts";
import { nowhere, rootScroller, union, viewBox } from "../dom/geometry.ts";
import { mainScroller } from "../dom/scrollers.ts";
import { closest, queryDeep } from "../dom/tree.ts";
import type { FrameQuery, FrameReading } from "../protocol.ts";
import { assignKeys, documentId, elementOf } from "../refs/registry.ts";
import { areaInside, pageArea } from "./area.ts";
import { beyond } from "./beyond.ts";
import { clearOf } from "./covers.ts";
import { controlNode } from "./describe.ts";
import { slotOf } from "./frames.ts";
import { Markup } from "./markup.ts";
import { hasWords } from "./names.ts";
import { controlRole, controls } from "./roles.ts";
import { arePinned, survey, type Survey } from "./survey.ts";
import { addRowWords, tellApart } from "./tell-apart.ts";
import { Walk, type Found } from "./walk.ts";

const maxGaps = 3;
const maxUnreachable = 20;

/** The part of this frame that can be seen, given what its parent leaves of it. */
export function viewWithin(allowed: Box | null | undefined): Box {
  if (allowed === undefined) return viewBox();
  return (allowed && overlap(allowed, viewBox())) ?? nowhere;
}

/** Drops words that only repeat a control's name, and marks of punctuation between controls. */
function withoutEchoes({ found, captions }: Walk): Found[] {
  const isCaption = (element: Element): boolean => {
    let up = 0;
    const caption = closest(element, (outer) => captions.has(outer) || up++ > 3);
    return caption !== null && captions.has(caption);
  };
  return found.filter(({ element, node }) => {
    if (node.kind !== "text") return true;
    return (
      (hasWords(node.name) || /[^\p{P}|]/u.test(node.name.replaceAll(" ", ""))) &&
      !(captions.size > 0 && isCaption(element))
    );
  });
}

/** What stands between two runs of words that are set side by side, as cells are. */
function separatorOf(left: Found, right: Found): string | undefined {
  const [a, b] = [left.node, right.node];
  const areBeside = b.box.x >= a.box.x + a.box.width - 1 || a.box.x >= b.box.x + b.box.width - 1;
  if (a.role !== "text" || b.role !== "text" || !areBeside) return undefined;
  if (left.element.closest("tr")?.contains(right.element)) return " | ";
  return Math.abs(b.box.y + b.box.height / 2 - a.box.y - a.box.height / 2) < 4 ? " " : undefined;
}

/** They read as one line; they stay nodes of their own where each needs a ref. */
function joinSideBySide(found: Found[], keepApart: boolean): Found[] {
  const separators = found.map((item, index) => index > 0 && separatorOf(found[index - 1] as Found, item));
  const joined: Found[] = [];
  found.forEach((item, index) => {
    const [last, separator] = [joined.at(-1)?.node, separators[index]];
    if (last && separator) last.inline = keepApart || item.node.inline;
    if (!last || !separator || keepApart) joined.push(item);
    else
      Object.assign(last, {
        name: last.name + separator + item.node.name,
        box: union(last.box, item.node.box),
      });
  });
  return joined;
}

function mentions(node: ScreenNode, text: string): boolean {
  const { role, name, value, placeholder, identifier, row } = node;
  return fold([role, name, node.text, value, placeholder, identifier, row, node.options].join("\n")).includes(
    text,
  );
}

/** Keeps a whole line of prose if it has the text, which may run across its links. */
function mentioning(found: Found[], text: string): Found[] {
  const kept: Found[] = [];
  let line: Found[] = [];
  for (const item of found) {
    line.push(item);
    if (item.node.inline) continue;
    const whole = line.length > 1 && fold(line.map(({ node }) => node.name).join(" ")).includes(text);
    for (const each of line)
      if (whole || each.node.kind === "region" || mentions(each.node, text)) kept.push(each);
    line = [];
  }
  return kept.concat(line);
}

function unreachableControls(root: Element, listed: Found[], text: string): Found[] {
  const seen = new Set(listed.map(({ element }) => element));
  return queryDeep(controls, root)
    .filter((element) => !seen.has(element))
    .map((element) => ({ element, node: controlNode(element, controlRole(element) ?? "button") }))
    .filter(({ node }) => mentions(node, text))
    .slice(0, maxUnreachable)
    .map(({ element, node }) => ({ element, node: { ...node, unreachable: true, box: boxOf(element) } }));
}

function position(view: Box, glance: Survey, shown?: Found[]): Pick<FrameReading, "scroll" | "beyond"> {
  const scroller = mainScroller(glance.hits, view, "y", arePinned(glance.layers));
  if (!scroller && arePinned(glance.layers)) return { beyond: {} };
  const page = pageArea(view);
  if (!scroller || scroller === rootScroller()) {
    const scroll = { x: view.x - page.bounds.x, y: view.y - page.bounds.y, height: page.bounds.height };
    return {
      scroll,
      beyond: shown ? beyond(document.documentElement, view, page.bounds, glance, shown) : {},
    };
  }
  const { clip, bounds } = areaInside(scroller, boxOf(scroller), styleOf(scroller), page);
  const height = scroller.scrollHeight - scroller.clientHeight + view.height;
  const scroll = { x: scroller.scrollLeft, y: boxOf(scroller).y - bounds.y, height };
  return { scroll, beyond: shown ? beyond(scroller, clip, bounds, glance, shown) : {} };
}

/** The reading, and the elements that it came from. */
export function readFrame(query: FrameQuery): { reading: Omit<FrameReading, "version">; found: Found[] } {
  const view = viewWithin(query.view);
  const size = { width: Math.round(view.width), height: Math.round(view.height) };
  const facts = { document: documentId, title: titleOf(document), url: location.href, viewport: size };
  const root = query.within ? elementOf(query.within) : (document.documentElement as Element | null);
  if (!root) return { reading: { ...facts, nodes: [], frames: [], gaps: [], beyond: {} }, found: [] };

  const wholePage = query.scope === "page";
  const glance = survey(view);
  const isClear = glance.isLarge
    ? clearOf(new Walk(false, view, glance, () => true).from(document.documentElement).floaters)
    : undefined;
  const walk = new Walk(wholePage, view, glance, isClear).from(root);
  const all = joinSideBySide(withoutEchoes(walk), query.everyRef ?? false);
  tellApart(all);
  let found = all;
  if (query.mentioning !== undefined) {
    found = mentioning(all, query.mentioning);
    if (wholePage) found = found.concat(unreachableControls(root, all, query.mentioning));
  }
  if (query.mentioning !== undefined && query.everyRef) addRowWords(found);
  assignKeys(
    found.filter(({ node }) => node.kind === "control" || (query.everyRef && node.role !== "iframe")),
  );

  const markup = query.markup ? new Markup() : undefined;
  const nodes: ScreenNode[] = [];
  const frames: FrameReading["frames"] = [];
  for (const { element, node } of found) {
    node.box = roundBox(node.box);
    node.markup = node.ref ? markup?.of(element) : undefined;
    if (node.role !== "iframe") nodes.push(node);
    else frames.push({ ...slotOf(element, view), index: nodes.length, depth: node.depth });
  }
  return {
    reading: {
      ...facts,
      nodes,
      frames,
      gaps: [...walk.gaps].slice(0, maxGaps),
      ...position(view, glance, wholePage || query.within ? undefined : all),
    },
    found,
  };
}
