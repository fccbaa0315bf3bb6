import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Dispatcher } from "../dispatcher.ts";
import type { PortName } from "../envelope.ts";
import { AtlError } from "../errors.ts";
import { Files } from "../files.ts";
import { parseStrictly } from "../params.ts";
import { version } from "../version.ts";
import { createApp, sendEnvelope } from "./app.ts";
import { streamEvents } from "./event-stream.ts";
import { requireKey, requireToken } from "./guard.ts";
import { isLoopback } from "./loopback.ts";

export interface ServerOptions {
  dispatcher: Dispatcher;
  host: string;
  /** When set, every route but `/ping` needs it. */
  token: string | undefined;
  /** What only the local user has. */
  key: string;
  openApi(on: PortName): Promise<object>;
  shutDown(): void;
}

const answerSchema = z.strictObject({
  id: z.string(),
  approve: z.boolean().default(true),
  text: z.string().optional(),
});

/** Runs the command in a request's body, and cancels it if the caller hangs up. */
export function commandHandler(
  dispatcher: Dispatcher,
  on: PortName,
  { confined }: { confined: boolean },
): (request: FastifyRequest, reply: FastifyReply) => Promise<FastifyReply> {
  const files = new Files(dispatcher.hub.settings.home, { confined });
  return async (request, reply) => {
    const hangUp = new AbortController();
    reply.raw.on("close", () => {
      if (!reply.raw.writableEnded) hangUp.abort(new AtlError("cancelled", "The caller hung up."));
    });
    return sendEnvelope(reply, await dispatcher.run(on, request.body, { files, signal: hangUp.signal }));
  };
}

/** The routes of one port. */
export function createServer(on: PortName, options: ServerOptions): FastifyInstance {
  const { dispatcher, host, token, key } = options;
  const { hub, ports } = dispatcher;
  const app = createApp(host);

  if (token !== undefined) {
    app.addHook("onRequest", async (request) => {
      if (request.routeOptions.url !== "/ping") requireToken(request.headers, token);
    });
  }

  app.get("/ping", () => (on === "native" ? { status: "ok", mode: "native" } : { status: "ok" }));
  app.get<{ Querystring: { wait?: string } }>("/status", async ({ query }) => {
    if (query.wait !== undefined) await ports[on].started();
    return {
      status: "ok",
      mode: on,
      ...(await ports[on].status()),
      stopped: hub.stop.stopped,
      version,
      pid: process.pid,
    };
  });
  app.post("/command", commandHandler(dispatcher, on, { confined: !isLoopback(host) }));
  app.get("/events", { exposeHeadRoute: false }, (_request, reply) => streamEvents(hub.events, reply));
  app.get("/openapi.json", () => options.openApi(on));

  app.post("/answer", ({ headers, body }) => {
    requireKey(headers, key);
    const { id, ...answer } = parseStrictly(answerSchema, body, "An answer");
    return { id: null, success: true, result: { task: hub.tasks.answer(id, answer) } };
  });
  app.post("/shutdown", ({ headers }, reply) => {
    requireKey(headers, key);
    reply.raw.on("close", () => options.shutDown());
    return { id: null, success: true, result: { stopping: true } };
  });
  return app;
}
