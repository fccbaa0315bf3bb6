import { colorString, PDFDocument, rgb, StandardFonts, type PDFFont, type PDFPage } from "@cantoo/pdf-lib";
import type { Deadline } from "../deadline.ts";
import { badgeOf, markColour } from "../pictures/badge.ts";
import { openImage, pixelSize } from "../pictures/image.ts";
import type { Mark } from "../screen/marks.ts";
import { centreOf, overlap, type Box, type TextRun } from "../screen/model.ts";
import type { Picture } from "../screen/screen.ts";
import { tidy } from "../screen/text.ts";
import { addLegend } from "./legend.ts";
import { TextLayer } from "./text-layer.ts";

/** Half of what PDF readers allow. One PDF point is one unit of tap coordinates. */
const maxPageHeight = 7200;

const { rgb: markRgb } = colorString(markColour);

export interface Capture {
  title: string;
  /** The URL or bundle id. */
  place: string;
  picture: Picture;
  runs: TextRun[];
  marks: Mark[];
}

function drawMark(page: PDFPage, area: Box, mark: Mark, font: PDFFont): void {
  const onPage = ({ x, y, width, height }: Box): Box => ({
    x: x - area.x,
    y: area.y + area.height - y - height,
    width,
    height,
  });
  const badge = badgeOf(mark, area);
  const label = String(mark.label);
  page.drawRectangle({ ...onPage(mark.node.box), borderColor: markRgb, borderWidth: 1 });
  page.drawRectangle({ ...onPage(badge), color: markRgb });
  page.drawText(label, {
    x: badge.x - area.x + (badge.width - font.widthOfTextAtSize(label, badge.fontSize)) / 2,
    y: area.y + area.height - badge.baseline,
    size: badge.fontSize,
    color: rgb(1, 1, 1),
  });
}

/** The picture with its marks and a text layer, then the list of marks. */
export async function visionPdf(
  { title, place, picture, runs, marks }: Capture,
  deadline: Deadline,
): Promise<Buffer> {
  const pdf = await PDFDocument.create();
  pdf.setTitle(title);
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  const layer = new TextLayer(pdf);
  const { default: sharp } = await import("sharp");
  const { data, info } = await (
    await openImage(picture.png)
  )
    .flatten({ background: "white" })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const scale = pixelSize(picture).height / picture.box.height;
  const rowsPerPage = Math.round(maxPageHeight * scale);
  const rowBytes = info.width * info.channels;

  for (let row = 0; row < info.height; row += rowsPerPage) {
    deadline.check();
    const rows = Math.min(rowsPerPage, info.height - row);
    const area = { ...picture.box, y: picture.box.y + row / scale, height: rows / scale };
    const raw = { width: info.width, height: rows, channels: info.channels };
    const jpeg = await sharp(data.subarray(row * rowBytes, (row + rows) * rowBytes), { raw })
      .jpeg({ quality: 85 })
      .toBuffer();
    const page = pdf.addPage([area.width, area.height]);
    // A font that is given with each text is added to the page again each time.
    page.setFont(font);
    page.drawImage(await pdf.embedJpg(new Uint8Array(jpeg)), { width: area.width, height: area.height });
    for (const { text, box } of runs) {
      const middle = centreOf(box).y - area.y;
      if (middle < 0 || middle >= area.height) continue;
      layer.add(page, { text: tidy(text), box: { ...box, x: box.x - area.x, y: box.y - area.y } });
    }
    for (const mark of marks) if (overlap(mark.node.box, area)) drawMark(page, area, mark, font);
  }

  const heading = [
    title,
    place,
    "Tap points hold at the current scroll position. For a mark off screen, getMarkInfo scrolls to it.",
  ];
  await addLegend(pdf, font, layer, heading, marks);
  layer.finish();
  return Buffer.from(await pdf.save({ objectsPerTick: Infinity }));
}
