import type { AtlError } from "./errors.ts";

/** Gives the lines that each chunk completes. Unlike readline, it splits at nothing that JSON leaves as it is. */
export function lineSplitter(): (chunk: string) => string[] {
  let unfinished = "";
  return (chunk) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    return lines;
  };
}

/** All of a stream as text. It stops reading once the stream is past `maxBytes`. */
export async function textUpTo(
  stream: AsyncIterable<Uint8Array>,
  maxBytes: number,
  tooLarge: () => AtlError,
): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}
