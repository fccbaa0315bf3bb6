import type { Sharp } from "sharp";
import { AtlError } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Mark } from "../screen/marks.ts";
import type { Size } from "../screen/model.ts";
import type { Picture } from "../screen/screen.ts";
import { markOverlays } from "./overlays.ts";

const maxJpegSide = 65_500;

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
    markOverlays(picture.box, pixelSize(picture), marks),
  );
  return (
    format === "png" ? image.png() : image.flatten({ background: "white" }).jpeg({ quality })
  ).toBuffer();
}
