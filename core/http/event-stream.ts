import type { FastifyReply } from "fastify";
import { AtlError } from "../errors.ts";
import type { Events } from "../events.ts";
import { limits } from "../limits.ts";

/** Sends events until the subscriber leaves, or falls too far behind. */
export function streamEvents(events: Events, reply: FastifyReply): void {
  if (events.subscribers >= limits.eventSubscribers) {
    throw new AtlError(
      "limit_reached",
      `There are ${limits.eventSubscribers} event streams already.`,
      "Close one.",
    );
  }
  const response = reply.hijack().raw;
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
  response.write(": connected\n\n");
  const unsubscribe = events.subscribe((event) => {
    if (response.writableLength > limits.eventBacklogBytes) response.destroy();
    else response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  });
  response.on("close", unsubscribe);
}
