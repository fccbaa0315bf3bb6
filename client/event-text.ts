import type { AtlEvent } from "../core/events.ts";
import { lineSplitter } from "../core/streams.ts";

/** The events in the text of `/events`, where each has its JSON on one `data:` line. It also runs in the viewer. */
export async function* eventsIn(chunks: AsyncIterable<string>): AsyncGenerator<AtlEvent> {
  const linesIn = lineSplitter();
  for await (const chunk of chunks) {
    for (const line of linesIn(chunk))
      if (line.startsWith("data:")) yield JSON.parse(line.slice(5)) as AtlEvent;
  }
}
