import type { Mark } from "../screen/marks.ts";
import type { Box } from "../screen/model.ts";

export const markColour = "#d70040";

const fontSize = 10;
const digitWidth = 6.5;
const height = 12;

/** Where a mark's number is drawn: over its control's top left corner, kept inside the picture. */
export function badgeOf(
  { label, node: { box } }: Mark,
  picture: Box,
): Box & { fontSize: number; baseline: number } {
  const width = String(label).length * digitWidth + 4;
  const x = Math.max(picture.x, box.x - 4);
  const y = box.y + box.height < picture.y ? box.y : Math.max(picture.y, box.y - height + 3);
  return { x, y, width, height, fontSize, baseline: y + height - 2.5 };
}
