import type { OverlayOptions } from "sharp";
import type { Mark } from "../screen/marks.ts";
import { overlap, type Box, type Size } from "../screen/model.ts";
import { badgeOf, markColour } from "./badge.ts";

/** The SVG renderer goes through a whole drawing for each strip of it that it paints, so drawings are kept short. */
const overlayHeight = 2000;

function shapeOf({ label, node: { box } }: Mark, badge: ReturnType<typeof badgeOf>): string {
  return `<rect x="${box.x}" y="${box.y}" width="${box.width}" height="${box.height}" fill="none" stroke="${markColour}"/>
    <rect x="${badge.x}" y="${badge.y}" width="${badge.width}" height="${badge.height}" fill="${markColour}"/>
    <text x="${badge.x + badge.width / 2}" y="${badge.baseline}" font-size="${badge.fontSize}">${label}</text>`;
}

/** Drawings of the marks, to lay over a picture of `area` that has this size in pixels. */
export function markOverlays(area: Box, { width, height }: Size, marks: Mark[]): OverlayOptions[] {
  const scale = width / area.width;
  const badged = marks.map((mark) => ({ mark, badge: badgeOf(mark, area) }));
  return Array.from(
    { length: Math.ceil(height / overlayHeight) },
    (_, index) => index * overlayHeight,
  ).flatMap((top) => {
    const bandHeight = Math.min(overlayHeight, height - top);
    const band = { ...area, y: area.y + top / scale, height: bandHeight / scale };
    // An outline reaches a little past its box.
    const reach = { ...band, y: band.y - 1, height: band.height + 2 };
    const shapes = badged
      .filter(({ mark, badge }) => overlap(mark.node.box, reach) ?? overlap(badge, reach))
      .map(({ mark, badge }) => shapeOf(mark, badge));
    if (shapes.length === 0) return [];
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bandHeight}" viewBox="${band.x} ${band.y} ${band.width} ${band.height}"
      fill="white" font-family="sans-serif" font-weight="bold" text-anchor="middle">${shapes.join("")}</svg>`;
    return { input: Buffer.from(svg), left: 0, top };
  });
}
