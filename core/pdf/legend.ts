import type { PDFDocument, PDFFont, PDFPage } from "@cantoo/pdf-lib";
import { escape } from "html-escaper";
import { openImage } from "../pictures/image.ts";
import { markText, type Mark } from "../screen/marks.ts";
import type { TextRun } from "../screen/model.ts";
import { shorten, tidy } from "../screen/text.ts";
import type { TextLayer } from "./text-layer.ts";

const sheet = { width: 595, height: 842, margin: 36 };
const fontSize = 9;
const lineHeight = 13;
const linesPerPage = Math.floor((sheet.height - 2 * sheet.margin) / lineHeight);
const lineWidth = sheet.width - 2 * sheet.margin;

function legendLine({ label, node }: Mark): string {
  const place = node.tap ? `tap (${node.tap.x}, ${node.tap.y})` : "off screen";
  return `[${label}] ${node.role} "${shorten(tidy(markText(node)), 45)}" ${place} ${node.ref}`;
}

/** Helvetica has only Latin glyphs, so other lines are drawn with the system's fonts, as a picture. */
async function drawAsPicture(pdf: PDFDocument, page: PDFPage, runs: TextRun[]): Promise<void> {
  const texts = runs.map(
    ({ text, box }) =>
      `<text x="${box.x}" y="${box.y + 0.8 * fontSize}">${escape(text.replace(/[\ufffe\uffff]/g, ""))}</text>`,
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${2 * sheet.width}" height="${2 * sheet.height}"
    viewBox="0 0 ${sheet.width} ${sheet.height}" font-family="Helvetica, sans-serif" font-size="${fontSize}">${texts.join("")}</svg>`;
  const jpeg = await (await openImage(Buffer.from(svg))).flatten({ background: "white" }).jpeg().toBuffer();
  page.drawImage(await pdf.embedJpg(new Uint8Array(jpeg)), { width: sheet.width, height: sheet.height });
}

/** Adds pages that list each mark with its words and its tap point. */
export async function addLegend(
  pdf: PDFDocument,
  font: PDFFont,
  layer: TextLayer,
  heading: string[],
  marks: Mark[],
): Promise<void> {
  const drawable = new Set(font.getCharacterSet());
  const isLatin = ({ text }: TextRun): boolean =>
    Array.from(text).every((character) => drawable.has(character.codePointAt(0) ?? 0));
  const lines = [...heading.map((line) => shorten(tidy(line), 110)), "", ...marks.map(legendLine)];
  for (let start = 0; start < lines.length; start += linesPerPage) {
    const page = pdf.addPage([sheet.width, sheet.height]);
    page.setFont(font);
    const runs = lines.slice(start, start + linesPerPage).map((text, index) => {
      const width = Math.min(lineWidth, text.length * fontSize * 0.55);
      return {
        text,
        box: { x: sheet.margin, y: sheet.margin + index * lineHeight, width, height: fontSize },
      };
    });
    const pictured = runs.filter((run) => !isLatin(run));
    if (pictured.length > 0) await drawAsPicture(pdf, page, pictured);
    for (const run of runs) {
      if (pictured.includes(run)) layer.add(page, run);
      else
        page.drawText(run.text, {
          x: run.box.x,
          y: sheet.height - run.box.y - 0.8 * fontSize,
          size: fontSize,
        });
    }
  }
}
