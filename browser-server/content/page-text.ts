import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { builtFile } from "../../core/built-file.ts";
import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import type { WebScreen } from "../screen/web-screen.ts";
import type { ContentFormat, Extract } from "./reader-api.ts";

const maxFrameDepth = 8;
const unreadFrame = "[A frame could not be read.]";

let bundle: Promise<string> | undefined;

/** What a person can read in an element, or in the whole page, with each frame's text in its place. */
export async function pageText(
  screen: WebScreen,
  ref: string | undefined,
  format: ContentFormat,
  deadline: Deadline,
): Promise<string> {
  bundle ??= readFile(builtFile("extract.js"), "utf8");
  const extract = `(root, request, atlLent) => { ${await bundle}; return atlExtract.extract(root, request); }`;

  async function read(root: string | undefined, depth: number): Promise<string> {
    const mark = `x${randomUUID().replaceAll("-", "")}x`;
    const { text, frames } = (await screen.callOn(root, extract, { format, mark }, deadline)) as Extract;
    const readFrame = async (key: string): Promise<string | undefined> => {
      const inner = depth < maxFrameDepth ? await screen.frameRoot(root, key, deadline) : undefined;
      return inner && read(inner, depth + 1);
    };
    const inside: (string | undefined)[] = [];
    for (const key of frames)
      inside.push(await readFrame(key).catch(ignoring("stale_ref", "unreadable_screen")));
    return text
      .split(mark)
      .map((piece, index) => (index % 2 === 0 ? piece : (inside[Number(piece)] ?? unreadFrame)))
      .join("");
  }

  return read(ref, 0);
}
