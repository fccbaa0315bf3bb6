import type { IncomingMessage } from "node:http";
import { AtlError } from "../core/errors.ts";
import type { AtlEvent } from "../core/events.ts";
import type { Endpoint } from "./address.ts";
import { notAtl, open, readReply, type CallOptions } from "./http.ts";

/** Events from the moment of subscribing. A loop over it ends on `close()`, or when ATL shuts down. */
export interface EventStream extends AsyncIterable<AtlEvent> {
  close(): void;
}

/** ATL writes each event's JSON on one `data:` line. */
async function* eventsIn(response: IncomingMessage): AsyncGenerator<AtlEvent> {
  let unfinished = "";
  for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5)) as AtlEvent;
  }
}

export async function subscribe(endpoint: Endpoint, options: CallOptions = {}): Promise<EventStream> {
  const response = await open(endpoint, "/events", options);
  if (!response.headers["content-type"]?.startsWith("text/event-stream")) {
    await readReply(endpoint, response, options);
    throw notAtl(endpoint, "it has no event stream");
  }
  let closed = false;
  return {
    close() {
      closed = true;
      response.destroy();
    },
    async *[Symbol.asyncIterator]() {
      try {
        yield* eventsIn(response);
      } catch {
        if (closed || options.signal?.aborted) return;
        throw new AtlError("no_server", `The event stream of ${endpoint.url} broke off.`, "Subscribe again.");
      }
    },
  };
}
