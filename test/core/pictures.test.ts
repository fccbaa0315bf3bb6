import { PDFDocument } from "@cantoo/pdf-lib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { Deadline } from "../../core/deadline.ts";
import { visionPdf } from "../../core/pdf/vision-pdf.ts";
import { encodePicture } from "../../core/pictures/image.ts";
import { markOverlays } from "../../core/pictures/overlays.ts";
import type { Mark } from "../../core/screen/marks.ts";

const width = 60;
const spacing = 90;

/** A column of marked buttons. */
function column(count: number) {
  const marks = Array.from({ length: count }, (_, label) => {
    const box = { x: 10, y: 15 + label * spacing, width: 40, height: 60 };
    return { label, node: { ref: `e${label}`, role: "button", name: "Add", box, tap: null } } as Mark;
  });
  return { marks, box: { x: 0, y: 0, width, height: count * spacing } };
}

const blank = (height: number) =>
  sharp({ create: { width, height, channels: 3, background: "white" } })
    .png()
    .toBuffer();

test("the drawings of marks grow no faster than the page", () => {
  function shapes(count: number) {
    const { marks, box } = column(count);
    const drawings = markOverlays(box, box, marks).map(({ input }) => (input as Buffer).toString());
    return drawings.join("").split("<text").length - 1;
  }
  expect(shapes(1000)).toBeLessThanOrEqual(11 * shapes(100));
});

test("every mark of a long page is drawn from top to bottom", async () => {
  const { marks, box } = column(100);
  const png = await encodePicture(
    { png: await blank(box.height), box },
    { format: "png", quality: 80, marks },
  );
  const green = await sharp(png).extractChannel("green").raw().toBuffer();
  const rightEdges = marks.flatMap(({ node }) =>
    Array.from({ length: node.box.height }, (_, row) => green[(node.box.y + row) * width + 50]!),
  );
  expect(Math.max(...rightEdges)).toBeLessThan(200);
});

test("a PDF's page names each font once, however many marks it has", async () => {
  const { marks, box } = column(20);
  const picture = { png: await blank(box.height), box };
  const pdf = await visionPdf({ title: "Shop", place: "", picture, runs: [], marks }, new Deadline(20_000));
  const pages = (await PDFDocument.load(new Uint8Array(pdf))).getPages();
  expect(pages.map(({ node }) => node.normalizedEntries().Font.keys().length)).toEqual([1, 1]);
});
