import type { CommandSpec } from "../catalog/spec.ts";
import { AtlError } from "../core/errors.ts";

/** The result fields that hold a file in base64, with its format where the field fixes it. */
const formats = new Map([
  ["data", undefined],
  ["jpeg", "jpeg"],
  ["pdf", "pdf"],
]);

export interface Picture {
  base64: string;
  format: string;
  /** The result with it, and without. */
  whole: Record<string, unknown>;
  rest: Record<string, unknown>;
}

/** The format that a file's name promises. */
export function formatByName(path = ""): string | undefined {
  return /\.(png|jpe?g|pdf|gif|webp|heic)$/i.exec(path)?.[1]?.toLowerCase().replace("jpg", "jpeg");
}

export function pictureField({ result }: CommandSpec): string | undefined {
  const names = result.map(({ name }) => name);
  return names.find((name) => formats.has(name) && (formats.get(name) ?? names.includes("format")));
}

export function pictureIn(spec: CommandSpec, result: Record<string, unknown>): Picture | undefined {
  const field = pictureField(spec) ?? "";
  const { [field]: base64, ...rest } = result;
  if (typeof base64 !== "string") return undefined;
  return { base64, format: formats.get(field) ?? String(result.format), whole: result, rest };
}

/** Writes the picture to `out`, or else to a new temporary file. Gives the result with `path` in its place. */
export async function savePicture({ base64, format, rest }: Picture, out?: string): Promise<Picture["rest"]> {
  if ((formatByName(out) ?? format) !== format)
    throw new AtlError(
      "bad_request",
      `${out} would hold a ${format.toUpperCase()}.`,
      `End its name in .${format}.`,
    );
  const { saveFile } = await import("./save-file.ts");
  return { ...rest, path: await saveFile(Buffer.from(base64, "base64"), format, out) };
}
