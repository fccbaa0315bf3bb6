import {
  beginText,
  endText,
  PDFHexString,
  PDFString,
  popGraphicsState,
  pushGraphicsState,
  setFontAndSize,
  setTextMatrix,
  setTextRenderingMode,
  showText,
  TextRenderingMode,
  type PDFDocument,
  type PDFName,
  type PDFPage,
  type PDFRef,
} from "@cantoo/pdf-lib";
import type { TextRun } from "../screen/model.ts";

/** In thousandths of the font size. */
const glyph = { width: 500, ascent: 800, descent: -200 };
const maxCodes = 0xffff;
const mappingsPerBlock = 100;

function hex(code: number): string {
  return code.toString(16).padStart(4, "0");
}

/**
 * Invisible, selectable text in any script. The picture shows the glyphs, so the font needs none:
 * it only maps codes back to characters.
 */
export class TextLayer {
  readonly #codes = new Map<string, number>();
  readonly #font: PDFRef;
  readonly #fontNames = new Map<PDFPage, PDFName>();

  constructor(private readonly pdf: PDFDocument) {
    this.#font = pdf.context.nextRef();
  }

  /** The box counts from the top left of the page. */
  add(page: PDFPage, { text, box }: TextRun): void {
    const characters = Array.from(text);
    if (characters.length === 0 || box.width <= 0 || box.height <= 0) return;
    const fontName = this.#fontNames.get(page) ?? page.node.newFontDictionary("Words", this.#font);
    this.#fontNames.set(page, fontName);
    const stretch = box.width / ((characters.length * glyph.width) / 1000);
    const baseline = page.getHeight() - box.y - (box.height * glyph.ascent) / 1000;
    page.pushOperators(
      pushGraphicsState(),
      beginText(),
      setTextRenderingMode(TextRenderingMode.Invisible),
      setFontAndSize(fontName, box.height),
      setTextMatrix(stretch / box.height, 0, 0, 1, box.x, baseline),
      showText(PDFHexString.of(characters.map((character) => hex(this.#codeOf(character))).join(""))),
      endText(),
      popGraphicsState(),
    );
  }

  /** Call once, after the last `add`. */
  finish(): void {
    const { context } = this.pdf;
    const name = "Helvetica";
    const descriptor = context.obj({
      Type: "FontDescriptor",
      FontName: name,
      Flags: 32,
      FontBBox: [0, glyph.descent, glyph.width, glyph.ascent],
      ItalicAngle: 0,
      Ascent: glyph.ascent,
      Descent: glyph.descent,
      CapHeight: glyph.ascent,
      StemV: 0,
    });
    const descendant = context.obj({
      Type: "Font",
      Subtype: "CIDFontType2",
      BaseFont: name,
      CIDSystemInfo: { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("Identity"), Supplement: 0 },
      FontDescriptor: context.register(descriptor),
      DW: glyph.width,
    });
    const font = context.obj({
      Type: "Font",
      Subtype: "Type0",
      BaseFont: name,
      Encoding: "Identity-H",
      DescendantFonts: [context.register(descendant)],
      ToUnicode: context.register(context.flateStream(this.#characterMap())),
    });
    context.assign(this.#font, font);
  }

  #codeOf(character: string): number {
    if (!this.#codes.has(character) && this.#codes.size < maxCodes)
      this.#codes.set(character, this.#codes.size + 1);
    return this.#codes.get(character) ?? 0;
  }

  #characterMap(): string {
    const mappings = [...this.#codes].map(
      ([character, code]) => `<${hex(code)}> <${Buffer.from(character, "utf16le").swap16().toString("hex")}>`,
    );
    const lines = [
      "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Words def /CMapType 2 def",
    ];
    lines.push("1 begincodespacerange <0000> <ffff> endcodespacerange");
    for (let start = 0; start < mappings.length; start += mappingsPerBlock) {
      const block = mappings.slice(start, start + mappingsPerBlock);
      lines.push(`${block.length} beginbfchar`, ...block, "endbfchar");
    }
    return [...lines, "endcmap CMapName currentdict /CMap defineresource pop end end"].join("\n");
  }
}
