import type { FastifyInstance, FastifyReply } from "fastify";
import { z } from "zod";
import { portNames } from "../catalog/spec.ts";
import type { Dispatcher } from "../core/dispatcher.ts";
import { AtlError, messageOf } from "../core/errors.ts";
import { Files } from "../core/files.ts";
import { commandHandler } from "../core/http/server.ts";
import { version } from "../core/version.ts";
import { CleanDevices } from "../flows/clean-devices.ts";
import { browserName, portPath, portsCapability, statusPath } from "./protocol.ts";
import { GridSession } from "./session.ts";

interface InSession {
  Params: { id: string };
}

const capabilities = z.looseObject({ [portsCapability]: z.array(z.enum(portNames)).optional() });

const newSessionRequest = z.object({
  capabilities: z.object({
    alwaysMatch: capabilities.optional(),
    firstMatch: z.array(capabilities).optional(),
  }),
});

function refuse(reply: FastifyReply, status: number, error: string, message: string): FastifyReply {
  return reply.code(status).send({ value: { error, message, stacktrace: "" } });
}

function noSession(reply: FastifyReply): FastifyReply {
  return refuse(reply, 404, "invalid session id", "This ATL has no such session.");
}

/**
 * The W3C routes that a Selenium Grid relay needs, and ATL's commands under each session's path. The
 * relay calls from loopback on strangers' behalf, so files are confined as they are off loopback.
 */
export async function gridRoutes(
  app: FastifyInstance,
  { dispatcher }: { dispatcher: Dispatcher },
): Promise<void> {
  const { hub, ports } = dispatcher;
  const files = new Files(hub.settings.home, { confined: true });
  const devices = new CleanDevices((on, method, params, signal = new AbortController().signal) =>
    dispatcher.run(on, { method, params }, { files, signal }),
  );
  const sessions = new Map<string, GridSession>();

  async function end(session: GridSession): Promise<void> {
    sessions.delete(session.id);
    await session.end();
  }

  function endQuietly(session: GridSession): void {
    end(session).catch((error: unknown) =>
      console.error(`A Grid session did not close: ${messageOf(error)}`),
    );
  }

  // Grid goes by the HTTP status alone.
  app.get(statusPath, async (_request, reply) => {
    const statuses = await Promise.all(portNames.map((on) => ports[on].status()));
    const ready = !hub.stop.stopped && statuses.some((status) => status.ready);
    const message = ready ? "ATL is ready." : "ATL is starting, is stopped or has no device.";
    return reply.code(ready ? 200 : 503).send({ value: { ready, message, build: { version } } });
  });

  app.post("/session", async ({ body }, reply) => {
    const asked = newSessionRequest.safeParse(body).data?.capabilities;
    if (!asked) return refuse(reply, 400, "invalid argument", "The body is not a W3C new session request.");
    const wanted = { ...asked.alwaysMatch, ...asked.firstMatch?.[0] }[portsCapability] ?? portNames;
    try {
      const lease = await devices.lease(new Set(wanted), new AbortController().signal);
      const session: GridSession = new GridSession(dispatcher, lease, () => endQuietly(session));
      sessions.set(session.id, session);
      if (reply.raw.destroyed) endQuietly(session);
      return { value: { sessionId: session.id, capabilities: { browserName, browserVersion: version } } };
    } catch (error) {
      if (!(error instanceof AtlError)) throw error;
      return refuse(reply, 500, "session not created", `${error.code}: ${error.message}`);
    }
  });

  app.delete<InSession>("/session/:id", async ({ params }, reply) => {
    const session = sessions.get(params.id);
    if (!session) return noSession(reply);
    return end(session).then(
      () => ({ value: null }),
      (error: unknown) => refuse(reply, 500, "unknown error", messageOf(error)),
    );
  });

  // webdriverio asks for a window handle before it hands a new session over.
  app.get<InSession>("/session/:id/window", ({ params: { id } }, reply) =>
    sessions.has(id) ? { value: id } : noSession(reply),
  );

  for (const on of portNames) {
    app.post<InSession>(`${portPath(":id", on)}/command`, (request, reply) => {
      const session = sessions.get(request.params.id);
      return session ? commandHandler(session, on, { confined: true })(request, reply) : noSession(reply);
    });
    app.get<InSession>(`${portPath(":id", on)}/status`, async ({ params }, reply) =>
      sessions.has(params.id)
        ? { status: "ok", mode: on, ...(await ports[on].status()), version }
        : noSession(reply),
    );
  }
}
