import type { AtlEvent } from "../core/events.ts";

/** The events in the text of `/events`, where each has its JSON on one `data:` line. It also runs in the viewer. */
export async function* eventsIn(chunks: AsyncIterable<string>): AsyncGenerator<AtlEvent> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5)) as AtlEvent;
  }
}
