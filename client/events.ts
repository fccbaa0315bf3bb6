import { AtlError } from "../core/errors.ts";
import type { AtlEvent } from "../core/events.ts";
import type { Endpoint } from "./address.ts";
import { eventsIn } from "./event-text.ts";
import { notAtl, open, readReply, type CallOptions } from "./http.ts";

/** Events from the moment of subscribing. A loop over it ends on `close()`, or when ATL shuts down. */
export interface EventStream extends AsyncIterable<AtlEvent> {
  close(): void;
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
        yield* eventsIn(response.setEncoding("utf8"));
      } catch {
        if (closed || options.signal?.aborted) return;
        throw new AtlError("no_server", `The event stream of ${endpoint.url} broke off.`, "Subscribe again.");
      }
    },
  };
}
