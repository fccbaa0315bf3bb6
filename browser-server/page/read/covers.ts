/** WebKit's hit test grows with the page, so on a large one it is made only where something may overlap. */
import { contains, type Box, type Point } from "../../../core/screen/model.ts";
import { encloses } from "../dom/tree.ts";

/** An element on screen that is positioned or transformed, and so may lie over others. */
export interface Floater {
  element: Element;
  box: Box;
}

/** Whether a point on an element is known to be uncovered, with no need for a hit test. */
export type IsClear = (element: Element, point: Point) => boolean;

export const unknown: IsClear = () => false;

export function clearOf(floaters: Floater[]): IsClear {
  return (element, point) =>
    floaters.every((floater) => !contains(floater.box, point) || encloses(floater.element, element));
}
