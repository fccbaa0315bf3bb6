import { roundBox, overlap, type Box, type Point, type ScreenNode } from "../../../core/screen/model.ts";
import { shorten, tidy } from "../../../core/screen/text.ts";
import { attribute, bodyOf, boxOf, matches, styleOf } from "../builtins.ts";
import {
  clipAround,
  elementAt,
  everywhere,
  extentOf,
  hasArea,
  nowhere,
  pointsOn,
  pointsOnWords,
} from "../dom/geometry.ts";
import { closest, isTag } from "../dom/tree.ts";
import { answersFor, faceOf, fieldOf } from "../dom/widgets.ts";
import { pageBox } from "./area.ts";
import { unknown } from "./covers.ts";
import { captionsOf, declaredName, namesOf, wordsIn } from "./names.ts";
import { controlRole, controls, declaredRole, isHeading, tapSign } from "./roles.ts";
import { identifierOf, isDisabled, stateOf, takesText, valueOf } from "./state.ts";

/** The role given to an element that takes taps but declares none. */
export const clickable = "clickable";

/** A point where a finger would hit the element, and not a control inside it if that can be helped. */
export function tapPointOf(element: Element, clip: Box, isClear = unknown): Point | null {
  let fallback: Point | null = null;
  const face = faceOf(element);
  const onWords = controlRole(element) ? [] : pointsOnWords(element, clip);
  for (const point of [...onWords, ...pointsOn(face, clip)]) {
    if (face.childElementCount < 2 && isClear(face, point)) return point;
    const hit = elementAt(point);
    if (!answersFor(element, hit)) continue;
    const owner = closest(hit, (inner) => inner === element || inner === face || matches(inner, controls));
    if (!owner || owner === element || owner === face) return point;
    fallback ??= point;
  }
  return fallback;
}

export function controlNode(
  element: Element,
  role: string,
  captions = captionsOf(element, role),
  maxValueLength = 500,
): ScreenNode {
  const names = namesOf(element, role, captions);
  return {
    kind: "control",
    role,
    ...names,
    ...stateOf(element, role, maxValueLength),
    depth: 0,
    box: nowhere,
    tap: null,
  };
}

function plainNode(element: Element, maxLength: number): ScreenNode {
  const heading = isHeading(element);
  const words = (element as Partial<HTMLElement>).innerText ?? element.textContent;
  const field = element.childElementCount < 10 && element !== bodyOf(document) ? fieldOf(element) : undefined;
  const editor = field && takesText(field) ? stateOf(field, "textbox", maxLength) : undefined;
  return {
    kind: heading ? "heading" : "text",
    role: heading ? "heading" : (declaredRole(element) ?? (isTag(element, "img") ? "img" : "text")),
    name: shorten(tidy(words), maxLength) || declaredName(element) || (attribute(element, "alt") ?? ""),
    value: valueOf(element, ""),
    disabled: isDisabled(element) || undefined,
    ...editor,
    identifier: identifierOf(element),
    depth: 0,
    box: nowhere,
    tap: null,
  };
}

export function roleOf(element: Element): string | undefined {
  return (
    controlRole(element) ?? (tapSign(element, styleOf(element).cursor) === "cursor" ? clickable : undefined)
  );
}

/** Whether no scrolling would show the element. */
export function isHidden(element: Element): boolean {
  const face = faceOf(element);
  const box = extentOf(face);
  const style = styleOf(face);
  if (!hasArea(box) || style.visibility !== "visible") return true;
  if (closest(face, "[inert],details:not([open])>:not(summary)")) return true;
  if (!hasArea(clipAround(face, everywhere)) && closest(face, (outer) => isCollapsed(outer))) return true;
  const aside = !overlap(box, { ...pageBox(), y: everywhere.y, height: everywhere.height });
  return (
    aside &&
    !closest(
      face,
      (outer) => /auto|scroll/.test(styleOf(outer).overflowX) && outer.scrollWidth > outer.clientWidth,
    )
  );
}

function isCollapsed(element: Element): boolean {
  const { overflow, display } = styleOf(element);
  return overflow !== "visible" && display !== "contents" && !hasArea(boxOf(element));
}

/** Any element as a node, on its own and with its whole value. */
export function describe(element: Element, view: Box, knownRole?: string, maxLength = Infinity): ScreenNode {
  const role = controlRole(element) ?? knownRole ?? roleOf(element);
  const node = role ? controlNode(element, role, undefined, maxLength) : plainNode(element, maxLength);
  const face = faceOf(element);
  node.box = roundBox(extentOf(face));
  if (isHidden(element)) node.unreachable = true;
  else if (overlap(node.box, view)) node.tap = tapPointOf(element, clipAround(face, view));
  return node;
}

/** A few words that tell a caller which element is meant. */
export function mention(element: Element): string {
  const role = controlRole(element);
  const name = role
    ? namesOf(element, role, captionsOf(element, role)).name
    : declaredName(element) || wordsIn(element);
  const id = attribute(element, "id");
  const [firstClass] = element.classList;
  const markup = element.localName + (id ? `#${id}` : firstClass ? `.${firstClass}` : "");
  return `${role ?? declaredRole(element) ?? shorten(markup, 60)}${name ? ` "${shorten(name, 60)}"` : ""}`;
}
