/** One pass over the drawn tree, in reading order. */
import { overlap, type Box, type ScreenNode } from "../../../core/screen/model.ts";
import { shorten } from "../../../core/screen/text.ts";
import { attribute, boxOf, styleOf } from "../builtins.ts";
import {
  everywhere,
  extentOf,
  hasArea,
  isPaintedOver,
  isRoot,
  pointsOn,
  rangeOver,
} from "../dom/geometry.ts";
import { shadowOf } from "../dom/shadows.ts";
import { childrenOf, closest, isElement, isTag, isText, knownRoots } from "../dom/tree.ts";
import { faceOf, selectBehind } from "../dom/widgets.ts";
import { areaInside, fixedArea, pageArea, type Area } from "./area.ts";
import { sideOf } from "./beyond.ts";
import { unknown, type Floater } from "./covers.ts";
import { clickable, controlNode, tapPointOf } from "./describe.ts";
import { captionsOf, cleaned, declaredName, hasWords, wordsForPicture } from "./names.ts";
import { Run, visiblePart } from "./prose.ts";
import { controlRole, controls, isHeading, regionRole, tapSign } from "./roles.ts";
import type { Survey } from "./survey.ts";

const unread = /^(?:script|style|noscript|template|head|datalist|defs|title)$/;
/** More siblings than this are searched by halves for those on screen. */
const longList = 64;
const maxTappableLines = 4;

export interface Found {
  element: Element;
  node: ScreenNode;
}

interface Context {
  area: Area;
  /** The area of the nearest positioned ancestor, which an absolute element escapes to. */
  anchor: Area;
  /** Behind a modal. */
  veiled: boolean;
  heading: boolean;
  /** Inside a control, whose name has these words already. */
  muted: boolean;
  visible: boolean;
  depth: number;
}

export class Walk {
  readonly found: Found[] = [];
  /** Elements whose words are some control's name. */
  readonly captions = new Set<Element>();
  readonly gaps = new Set<string>();
  readonly floaters: Floater[] = [];
  /** Called with each text node that a person can reach. */
  onText?: (text: Text) => void;
  #run?: Run;
  #runContext?: Context;
  /** The last node, while no block has begun or ended since. */
  #flowing?: ScreenNode;

  constructor(
    private readonly wholePage: boolean,
    private readonly view: Box,
    private readonly survey: Survey,
    private readonly isClear = unknown,
  ) {}

  from(root: Element): this {
    const area = pageArea(this.view);
    const { layers } = this.survey;
    const veiled = !!layers && !closest(root, (outer) => layers.has(outer));
    const context = { area, anchor: area, veiled, heading: false, muted: false, visible: true, depth: 0 };
    const inFixed = closest(root, (outer) => styleOf(outer).position === "fixed" || outer.scrollTop > 0);
    const boundless = { clip: this.view, bounds: everywhere };
    this.#element(
      root,
      inFixed && !isRoot(root) ? { ...context, area: boundless, anchor: boundless } : context,
    );
    this.#endLine();
    return this;
  }

  #element(element: Element, outer: Context): void {
    const tag = element.localName;
    if (unread.test(tag)) return;
    if (tag === "br") return this.#endLine();
    // Boxes are dear, and a reading of the whole page needs few.
    const box = this.wholePage ? undefined : boxOf(element);
    const offScreen = box && hasArea(box) && !overlap(box, this.view);
    if (offScreen && tag !== "input" && !this.survey.occupied.has(element)) return;
    const style = styleOf(element);
    const { display } = style;
    if ((display === "none" && tag !== "input") || attribute(element, "inert") !== null) return;
    const role = controlRole(element);
    if (box && this.survey.isLarge && (style.position !== "static" || style.transform !== "none"))
      this.floaters.push({ element, box });
    if (this.#isFadedOut(element, style)) return;

    const flows = display === "inline" || display === "contents";
    const context = this.#contextOf(element, style, outer);
    const breaks = !flows && !display.startsWith("inline") && display !== "none";
    if (breaks) this.#endLine();
    else if (!flows && this.#run) this.#run.words += " ";
    if (role) this.#control(element, role, context);
    else if (tag === "iframe" || tag === "frame") this.#frame(element, context);
    else this.#container(element, style, flows, context);
    if (breaks) this.#endLine();
  }

  /** Fields are made clear to be styled, and sections to be faded in as they are scrolled to. */
  #isFadedOut(element: Element, style: CSSStyleDeclaration): boolean {
    if (style.opacity !== "0") return false;
    if (isTag(element, "input") || isTag(element, "select"))
      return (
        element.tabIndex < 0 && attribute(element, "aria-hidden") === "true" && faceOf(element) === element
      );
    const box = boxOf(element);
    return !hasArea(box) || !!overlap(box, this.view) || /absolute|fixed/.test(style.position);
  }

  #contextOf(element: Element, style: CSSStyleDeclaration, outer: Context): Context {
    const { position } = style;
    const visible = style.visibility === "visible";
    const veiled = outer.veiled && !this.survey.layers?.has(element);
    if (position === "static" && visible === outer.visible && veiled === outer.veiled) return outer;
    let { area } = outer;
    if (position === "fixed") area = fixedArea(this.view);
    if (position === "absolute") area = outer.anchor;
    const clippedAway = position === "absolute" && /^rect\((\d)px, \1px, \1px, \1px\)$/.test(style.clip);
    return {
      ...outer,
      area,
      anchor: position === "static" ? outer.anchor : area,
      veiled,
      visible: visible && !clippedAway,
    };
  }

  #container(element: Element, style: CSSStyleDeclaration, flows: boolean, outer: Context): void {
    let context = outer;
    if (!flows && style.overflow !== "visible" && !isRoot(element)) {
      const area = areaInside(element, boxOf(element), style, outer.area);
      const anchors = style.position !== "static" || style.transform !== "none";
      context = { ...outer, area, anchor: anchors ? area : outer.anchor };
    }
    if (isHeading(element)) context = { ...context, heading: true };
    const region = regionRole(element);
    const sign = outer.visible && !outer.muted ? tapSign(element, style.cursor) : undefined;
    if (region || sign) this.#endRun();
    const start = this.found.length;
    if (region) context = { ...context, depth: context.depth + 1 };

    const caption = wordsForPicture(element);
    if (caption) this.#picture(element, caption, boxOf(element), context);
    if (!/^(?:img|progress|meter)$/.test(element.localName)) this.#children(element, context);
    if (region || sign) this.#endRun();
    if (region) this.#region(element, region, boxOf(element), start, outer);
    else if (sign) this.#tappable(element, sign, start, outer);
  }

  #children(element: Element, context: Context): void {
    const shadow = shadowOf(element);
    if (shadow) knownRoots.add(shadow);
    if (isTag(element, "details") && !element.open) {
      const summary = element.querySelector(":scope>summary");
      return summary ? this.#element(summary, context) : undefined;
    }
    const children = childrenOf(element);
    this.#span(element, children, 0, children.length, context);
  }

  #span(parent: Element, children: ArrayLike<Node>, start: number, end: number, context: Context): void {
    if (!this.wholePage && end - start > longList) {
      if (this.#liesOffScreen(parent, children, start, end)) return;
      const middle = (start + end) >> 1;
      this.#span(parent, children, start, middle, context);
      return this.#span(parent, children, middle, end, context);
    }
    for (let index = start; index < end; index++) {
      const child = children[index] as Node;
      if (isText(child)) this.#text(child, parent, context);
      else if (isElement(child)) this.#tryElement(child, context);
    }
  }

  /** One element with odd properties must not cost the whole page. */
  #tryElement(element: Element, context: Context): void {
    try {
      this.#element(element, context);
    } catch (error) {
      this.gaps.add(shorten(`A <${element.localName}> could not be read: ${String(error)}`, 200));
    }
  }

  #liesOffScreen(parent: Element, children: ArrayLike<Node>, start: number, end: number): boolean {
    const [first, last] = [children[start], children[end - 1]] as [Element, Element];
    const ends = [
      isElement(first) ? first : (first as Text).nextElementSibling,
      isElement(last) ? last : (last as Text).previousElementSibling,
    ];
    const [from, to] = ends.map((it) => it && hasArea(boxOf(it)) && sideOf(boxOf(it), this.view));
    if (!from || from !== to) return false;
    for (const element of this.survey.occupied) {
      if (element.parentNode !== parent) continue;
      const before = first.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING;
      if (!before && !(last.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING))
        return false;
    }
    return true;
  }

  #text(text: Text, parent: Element, context: Context): void {
    if (!context.visible) return;
    if (!/\S/.test(text.data)) {
      if (this.#run) this.#run.words += " ";
      return;
    }
    if (context.muted && !this.onText) return;
    const box = rangeOver(text).getBoundingClientRect();
    const { clip, bounds } = context.area;
    if (!overlap(box, this.wholePage ? bounds : clip)) return;
    if (this.onText) return context.veiled ? undefined : this.onText(text);
    this.#run ??= new Run(parent, box);
    this.#runContext = context;
    this.#run.add(text, parent, this.wholePage ? text.data : visiblePart(text, box, clip), box, clip);
  }

  #endRun(): void {
    const [run, context] = [this.#run, this.#runContext];
    if (!run || !context) return;
    this.#run = undefined;
    const name = cleaned(run.words);
    const tap = name ? run.tapPoint(this.isClear) : null;
    if (!name || !this.#isListed(tap, context)) return;
    const kind = context.heading ? "heading" : "text";
    this.#add(run.element, { kind, role: kind, name, depth: context.depth, box: run.box, tap });
  }

  #endLine(): void {
    this.#endRun();
    this.#flowing = undefined;
  }

  #isListed(tap: ScreenNode["tap"], { veiled }: Context): boolean {
    return tap !== null || (this.wholePage && !veiled);
  }

  #add(element: Element, node: ScreenNode): void {
    if (this.#flowing) this.#flowing.inline = true;
    this.#flowing = node;
    this.found.push({ element, node });
  }

  /** Where a control is, if a person can get to it. */
  #locate(element: Element, context: Context): Pick<ScreenNode, "box" | "tap" | "depth"> | undefined {
    const face = faceOf(element);
    const box = extentOf(face);
    if ((face === element && !context.visible) || box.width <= 1 || box.height <= 1) return undefined;
    const { clip, bounds } = context.area;
    if (!overlap(box, bounds)) return undefined;
    const tap = overlap(box, clip) ? tapPointOf(element, clip, this.isClear) : null;
    return this.#isListed(tap, context) ? { box, tap, depth: context.depth } : undefined;
  }

  #control(element: Element, role: string, context: Context): void {
    const place = this.#locate(element, context);
    if (place) {
      this.#endRun();
      const captions = captionsOf(element, role);
      for (const caption of captions) this.captions.add(caption);
      this.#add(element, Object.assign(controlNode(element, role, captions), place));
    }
    const holdsMore =
      this.onText ??
      (role !== "textbox" &&
        element.firstElementChild &&
        element.querySelector(controls) &&
        !selectBehind(element));
    if (holdsMore && !isTag(element, "select") && !isTag(element, "textarea")) {
      this.#children(element, { ...context, muted: true, depth: context.depth + 1 });
    }
  }

  /** An element with no role that takes taps is one control, named by its words, if it is small enough. */
  #tappable(element: Element, sign: "cursor" | "listener", start: number, context: Context): void {
    const inside = this.found.slice(start);
    const onlyWords = inside.every(({ node }) => node.kind === "text" || node.kind === "heading");
    const whole =
      onlyWords && inside.length <= maxTappableLines && inside.every(({ node }) => node.name.length < 120);
    const isLabel = isTag(element, "label") && (element.control !== null || sign === "listener");
    if (isLabel || (sign === "listener" && (!whole || boxOf(element).height > this.view.height / 2))) return;
    const lead = inside.find(({ node }) => node.kind !== "control" && hasWords(node.name));
    if (!whole && !lead) return;
    const place = this.#locate(element, context);
    if (
      !place ||
      (shadowOf(element) && !onlyWords) ||
      (!onlyWords && closest(lead?.element ?? null, "label"))
    )
      return;
    const node = Object.assign(controlNode(element, clickable, []), place);
    if (whole) this.found.length = start;
    else if (lead) {
      node.name = shorten(lead.node.name, 100);
      if (node.name === lead.node.name) this.found.splice(this.found.indexOf(lead, start), 1);
    }
    this.found.splice(start, 0, { element, node });
    this.#flowing = node;
  }

  #region(element: Element, role: string, box: Box, start: number, { depth }: Context): void {
    if (this.found.length === start) return;
    const node: ScreenNode = { kind: "region", role, name: declaredName(element), depth, box, tap: null };
    this.found.splice(start, 0, { element, node });
  }

  #picture(element: Element, name: string, box: Box, context: Context): void {
    const { clip, bounds } = context.area;
    if (context.muted || !context.visible || !overlap(box, bounds)) return;
    const tap =
      pointsOn(element, clip).find(
        (point) => this.isClear(element, point) || !isPaintedOver(element, point),
      ) ?? null;
    if (!this.#isListed(tap, context)) return;
    this.#endRun();
    this.#add(element, { kind: "text", role: "img", name, depth: context.depth, box, tap });
  }

  #frame(element: Element, context: Context): void {
    const place = this.#locate(element, context);
    if (!place) return;
    this.#endLine();
    this.found.push({ element, node: { kind: "region", role: "iframe", name: "", ...place } });
  }
}
