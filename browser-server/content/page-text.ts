import { randomUUID } from "node:crypto";
import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import type { WebScreen } from "../screen/web-screen.ts";
import type { ContentFormat, Extract } from "./reader-api.ts";
import { readerFunction } from "./reader.ts";

const maxFrameDepth = 8;
const unreadFrame = "[A frame could not be read.]";

/** What a person can read in an element, or in the whole page, with each frame's text in its place. */
export async function pageText(
  screen: WebScreen,
  ref: string | undefined,
  format: ContentFormat,
  deadline: Deadline,
): Promise<string> {
  const extract = await readerFunction("extract");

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
