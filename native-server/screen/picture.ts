import { AtlError } from "../../core/errors.ts";
import { overlap, type Box } from "../../core/screen/model.ts";
import type { Picture } from "../../core/screen/screen.ts";

export async function crop({ png, box: screen }: Picture, wanted: Box): Promise<Picture> {
  const box = overlap(wanted, screen);
  if (!box)
    throw new AtlError(
      "not_actionable",
      "The element is off the screen.",
      "Bring it into view with `scroll`.",
    );
  const { default: sharp } = await import("sharp");
  const image = sharp(png);
  const { width, height } = await image.metadata();
  const across = (points: number): number => Math.floor((points * width) / screen.width);
  const down = (points: number): number => Math.floor((points * height) / screen.height);
  const region = {
    left: across(box.x),
    top: down(box.y),
    width: Math.max(1, across(box.width)),
    height: Math.max(1, down(box.height)),
  };
  return { png: await image.extract(region).png().toBuffer(), box };
}
