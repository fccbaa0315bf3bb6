import type { OverlayOptions, Sharp } from "sharp";
import { AtlError } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Mark } from "../screen/marks.ts";
import type { Size } from "../screen/model.ts";
import type { Picture } from "../screen/screen.ts";
import { badgeOf, markColour } from "./badge.ts";

const maxJpegSide = 65_500;
/** The SVG renderer refuses a drawing with a longer side. */
const maxOverlaySide = 16_000;

/** In pixels, from the PNG's header. */
export function pixelSize({ png }: Picture): Size {
  if (png.length < 24 || png.toString("latin1", 12, 16) !== "IHDR") {
    throw new AtlError("device_error", "The device's screenshot is not a PNG.", "Try again.");
  }
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

/** Pixels for each unit of tap coordinates. */
export function scaleOf(picture: Picture): number {
  return Math.round((100 * pixelSize(picture).width) / picture.box.width) / 100;
}

export async function openImage(image: Buffer): Promise<Sharp> {
  const { default: sharp } = await import("sharp");
  sharp.cache(false);
  return sharp(image, { limitInputPixels: limits.screenshotPixels });
}

function markOverlays(picture: Picture, marks: Mark[]): OverlayOptions[] {
  const { width, height } = pixelSize(picture);
  const scale = width / picture.box.width;
  const shapes = marks.map((mark) => {
    const { box } = mark.node;
    const badge = badgeOf(mark, picture.box);
    return `<rect x="${box.x}" y="${box.y}" width="${box.width}" height="${box.height}" fill="none" stroke="${markColour}"/>
      <rect x="${badge.x}" y="${badge.y}" width="${badge.width}" height="${badge.height}" fill="${markColour}"/>
      <text x="${badge.x + badge.width / 2}" y="${badge.baseline}" font-size="${badge.fontSize}">${mark.label}</text>`;
  });
  return Array.from({ length: Math.ceil(height / maxOverlaySide) }, (_, index) => {
    const top = index * maxOverlaySide;
    const bandHeight = Math.min(maxOverlaySide, height - top);
    const view = [picture.box.x, picture.box.y + top / scale, picture.box.width, bandHeight / scale].join(
      " ",
    );
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bandHeight}" viewBox="${view}"
      fill="white" font-family="sans-serif" font-weight="bold" text-anchor="middle">${shapes.join("")}</svg>`;
    return { input: Buffer.from(svg), left: 0, top };
  });
}

export interface Encoding {
  format: "png" | "jpeg";
  quality: number;
  marks: Mark[];
}

/** A PNG with no marks passes through untouched. */
export async function encodePicture(picture: Picture, { format, quality, marks }: Encoding): Promise<Buffer> {
  if (format === "png" && marks.length === 0) return picture.png;
  if (format === "jpeg" && pixelSize(picture).height > maxJpegSide) {
    throw new AtlError("too_large", `A JPEG cannot be more than ${maxJpegSide} pixels tall.`, "Use PNG.");
  }
  const image = (await openImage(picture.png)).composite(
    marks.length > 0 ? markOverlays(picture, marks) : [],
  );
  return (
    format === "png" ? image.png() : image.flatten({ background: "white" }).jpeg({ quality })
  ).toBuffer();
}
