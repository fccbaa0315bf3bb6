import { boxOf, parentOf } from "./borrowed.ts";

/** Content that waits below the screen to fade in is what a person would see on scrolling there. */
function fadesIn(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.animationName !== "none") return true;
  return (
    parseFloat(style.transitionDuration) > 0 &&
    style.position !== "absolute" &&
    boxOf(element).top >= innerHeight * 0.8
  );
}

/** Whether it lies above or left of where any scrolling could go. */
function isOffPage(element: Element, style: CSSStyleDeclaration): boolean {
  let { right, bottom } = boxOf(element);
  if (right >= 0 && bottom >= 0) return false;
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) {
    right += parent.scrollLeft;
    bottom += parent.scrollTop;
  }
  return bottom < 0 || right < (style.direction === "rtl" ? -5000 : 0);
}

/** Whether no one can see the element or anything inside it. */
export function hidesAll(element: Element, style: CSSStyleDeclaration): boolean {
  const { display } = style;
  if (display === "none" || style.contentVisibility === "hidden") return true;
  if (display === "contents") return false;
  if (style.opacity === "0" && !fadesIn(element, style)) return true;
  if (style.position !== "static") {
    if (/^rect\([01]px,? [01]px,? [01]px/.test(style.clip) || /^inset\((?:50|100)%/.test(style.clipPath))
      return true;
    if (isOffPage(element, style)) return true;
  }
  if (display === "inline" || style.overflow === "visible" || /^(?:html|body)$/.test(element.localName))
    return false;
  const { width, height } = boxOf(element);
  return (width <= 1 && style.overflowX !== "visible") || (height <= 1 && style.overflowY !== "visible");
}

/** Whether the element's own text cannot be seen. Its children may undo that. */
export function hidesText(style: CSSStyleDeclaration): boolean {
  return (
    style.visibility !== "visible" ||
    parseFloat(style.fontSize) < 2 ||
    parseFloat(style.textIndent) < -500 ||
    /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security")) ||
    (/^rgba\(.*, 0\)$/.test(style.color) &&
      !`${style.backgroundClip}${style.webkitBackgroundClip}`.includes("text"))
  );
}
