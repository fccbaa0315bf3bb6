import { overlap, type Box, type ScreenNode } from "../../../core/screen/model.ts";
import { fold, shorten } from "../../../core/screen/text.ts";
import { boxOf, Map, Set, styleOf } from "../builtins.ts";
import { nowhere, rootScroller, rounded, viewBox } from "../dom/geometry.ts";
import { mainScroller } from "../dom/scrollers.ts";
import { closest, queryDeep } from "../dom/tree.ts";
import type { FrameQuery, FrameReading } from "../protocol.ts";
import { assignKeys, documentId, elementOf } from "../refs/registry.ts";
import { areaInside, pageArea } from "./area.ts";
import { beyond } from "./beyond.ts";
import { controlNode } from "./describe.ts";
import { slotOf } from "./frames.ts";
import { Markup } from "./markup.ts";
import { hasWords } from "./names.ts";
import { controlRole, controls } from "./roles.ts";
import { Rows } from "./rows.ts";
import { survey, type Survey } from "./survey.ts";
import { Walk, type Found } from "./walk.ts";

const maxRowLength = 80;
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

/** Cells, and other words set side by side, read as one line. */
function joinSideBySide(found: Found[]): void {
  found.forEach(({ element, node }, index) => {
    const next = found[index + 1];
    if (
      node.kind !== "text" ||
      next?.node.kind !== "text" ||
      next.node.box.x < node.box.x + node.box.width - 1
    )
      return;
    const row = element.closest("tr");
    if (row ? row.contains(next.element) : Math.abs(next.node.box.y - node.box.y) < 3) node.inline = true;
  });
}

function addRows(found: Found[], rows: Rows): void {
  const listed = found.filter(({ node }) => node.kind === "control");
  const targets = new Map<string, Set<unknown>>();
  const label = ({ role, name }: ScreenNode): string => `${role} ${name}`;
  // Links of one name that lead to one place need no telling apart.
  for (const { node } of listed) {
    const target = node.href && !/#$|^javascript:/.test(node.href) ? node.href : node;
    targets.set(label(node), (targets.get(label(node)) ?? new Set()).add(target));
  }
  for (const { element, node } of listed) {
    if (hasWords(node.name) && targets.get(label(node))?.size === 1) continue;
    const words = rows.around(element)?.key ?? [rows.nearby(element)];
    const row = shorten(words.filter((piece) => piece !== node.name).join(" "), maxRowLength);
    if (row) node.row = row;
  }
}

function mentions(node: ScreenNode, text: string): boolean {
  const { role, name, value, placeholder, identifier, row } = node;
  return fold([role, name, node.text, value, placeholder, identifier, row].join("\n")).includes(text);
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

function position(view: Box, glance: Survey, summarise: boolean): Pick<FrameReading, "scroll" | "beyond"> {
  const scroller = mainScroller(glance.hits, view, "y", !!glance.layers);
  if (!scroller && glance.layers) return { beyond: {} };
  const page = pageArea(view);
  if (!scroller || scroller === rootScroller()) {
    const scroll = { x: view.x - page.bounds.x, y: view.y - page.bounds.y, height: page.bounds.height };
    return { scroll, beyond: summarise ? beyond(document.documentElement, view, page.bounds, glance) : {} };
  }
  const { clip, bounds } = areaInside(scroller, boxOf(scroller), styleOf(scroller), page);
  const height = scroller.scrollHeight - scroller.clientHeight + view.height;
  const scroll = { x: scroller.scrollLeft, y: boxOf(scroller).y - bounds.y, height };
  return { scroll, beyond: summarise ? beyond(scroller, clip, bounds, glance) : {} };
}

/** The reading, and the elements that it came from. */
export function readFrame(query: FrameQuery): { reading: Omit<FrameReading, "version">; found: Found[] } {
  const view = viewWithin(query.view);
  const size = { width: Math.round(view.width), height: Math.round(view.height) };
  const facts = { document: documentId, title: document.title, url: location.href, viewport: size };
  const root = query.within ? elementOf(query.within) : (document.documentElement as Element | null);
  if (!root) return { reading: { ...facts, nodes: [], frames: [], beyond: {} }, found: [] };

  const wholePage = query.scope === "page";
  const glance = survey(view);
  const rows = new Rows();
  const all = withoutEchoes(new Walk(wholePage, view, glance).from(root));
  joinSideBySide(all);
  addRows(all, rows);
  let found = all;
  if (query.mentioning !== undefined) {
    found = mentioning(all, query.mentioning);
    if (wholePage) found = found.concat(unreachableControls(root, all, query.mentioning));
  }
  assignKeys(
    found.filter(({ node }) => node.kind === "control" || (query.everyRef && node.role !== "iframe")),
    rows,
  );

  const markup = query.markup ? new Markup() : undefined;
  const nodes: ScreenNode[] = [];
  const frames: FrameReading["frames"] = [];
  for (const { element, node } of found) {
    node.box = rounded(node.box);
    node.markup = node.ref ? markup?.of(element) : undefined;
    if (node.role !== "iframe") nodes.push(node);
    else frames.push({ ...slotOf(element, view), index: nodes.length, depth: node.depth });
  }
  return {
    reading: { ...facts, nodes, frames, ...position(view, glance, !wholePage && !query.within) },
    found,
  };
}
