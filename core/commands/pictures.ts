import { sep } from "node:path";
import { z } from "zod";
import { defineCommand, type ScreenContext } from "../command.ts";
import { bareName } from "../params.ts";
import { encodePicture, pixelSize, scaleOf } from "../pictures/image.ts";
import { inView } from "../screen/locate.ts";
import { describeMark, markSchema, numberControls, standingMarks, type Mark } from "../screen/marks.ts";
import { memoryOf } from "../screen/memory.ts";
import { optionalTarget, targetParams } from "../screen/target.ts";

const shotParams = z.object({
  fullPage: z.boolean().default(false).describe("The whole page, not only the screen."),
  quality: z.number().min(1).max(100).default(80).describe("Of a JPEG."),
  marks: z.boolean().optional().describe("Number the controls. By default, marks that are on the page show."),
  ...targetParams.shape,
});

const shotResult = z.object({
  width: z.number().describe("In pixels."),
  height: z.number().describe("In pixels."),
  scale: z.number().describe("Pixels for each unit of tap coordinates."),
  elements: z.array(markSchema).optional().describe("The marks, if `marks` asked for them."),
});

async function marksFor(
  context: ScreenContext,
  { marks, fullPage }: z.output<typeof shotParams>,
): Promise<Mark[]> {
  const { screen, deadline } = context;
  const drawnOnPage = screen.drawMarks !== undefined && memoryOf(screen).marks.length > 0;
  if (!(marks ?? drawnOnPage)) return [];
  const reading = await screen.read({ scope: fullPage ? "page" : "screen", markup: marks }, deadline);
  return marks ? numberControls(context, reading, { keep: true }) : standingMarks(context, reading);
}

async function shoot(
  context: ScreenContext,
  params: z.output<typeof shotParams>,
  format: "png" | "jpeg",
): Promise<z.output<typeof shotResult> & { data: string }> {
  const target = optionalTarget(params);
  const area = target ? (await inView(context, target)).box : params.fullPage ? "page" : "screen";
  const marks = await marksFor(context, params);
  const picture = await context.screen.picture(area, context.deadline);
  const image = await encodePicture(picture, { format, quality: Math.round(params.quality), marks });
  const elements = params.marks ? marks.map(describeMark) : undefined;
  return { data: image.toString("base64"), ...pixelSize(picture), scale: scaleOf(picture), elements };
}

const format = z.enum(["png", "jpeg"]);

export const screenshot = defineCommand({
  summary: "Take a picture of the screen, the whole page or one element.",
  params: shotParams.extend({ format: format.default("png").describe("The image format.") }),
  result: shotResult.extend({ data: z.string().describe("Base64."), format }),
  positional: ["target"],
  example: { marks: true },
  readOnly: true,
  async run(context, params) {
    return { ...(await shoot(context, params, params.format)), format: params.format };
  },
});

export const captureJPEG = defineCommand({
  summary: "Take a picture as a JPEG.",
  params: shotParams,
  result: shotResult.extend({ jpeg: z.string().describe("Base64.") }),
  positional: ["target"],
  example: { quality: 60 },
  readOnly: true,
  async run(context, params) {
    const { data, ...shot } = await shoot(context, params, "jpeg");
    return { jpeg: data, ...shot };
  },
});

export const captureForVision = defineCommand({
  summary:
    "Make a PDF of the whole page: its picture, numbered marks, selectable text, and each mark's tap point.",
  params: z.object({
    savePath: z.string().min(1).optional().describe("A folder. Without it, the PDF is in the reply."),
    name: bareName.default("page").describe("The file's name, without `.pdf`."),
  }),
  result: z.object({
    path: z.string().optional(),
    savedTo: z.string().optional(),
    pdf: z.string().optional().describe("Base64."),
    url: z.string().optional(),
    bundleId: z.string().optional(),
    title: z.string(),
    elements: z.array(markSchema),
  }),
  positional: ["savePath", "name"],
  example: { savePath: "captures", name: "page" },
  readOnly: true,
  async run(context, { savePath, name }) {
    const { screen, deadline, files, hub } = context;
    const loading = import("../pdf/vision-pdf.ts");
    const reading = await screen.read({ scope: "page", markup: true }, deadline);
    const marks = numberControls(context, reading, { keep: true });
    const { url, bundleId, title } = reading;
    const [runs, picture] = [await screen.textRuns(deadline), await screen.picture("page", deadline)];
    const pdf = await (
      await loading
    ).visionPdf(
      {
        ...hub.passwords.hideEchoes({ title, place: url ?? bundleId ?? "", runs, marks }, screen.id),
        picture,
      },
      deadline,
    );
    const summary = { url, bundleId, title, elements: marks.map(describeMark) };
    if (savePath === undefined) return { pdf: pdf.toString("base64"), ...summary };
    const path = `${savePath}${savePath.endsWith(sep) ? "" : sep}${name}.pdf`;
    await files.write(path, pdf);
    return { path, savedTo: path, ...summary };
  },
});
