import fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from "fastify";
import type { Envelope } from "../envelope.ts";
import { AtlError, type ErrorCode } from "../errors.ts";
import { failureOf } from "../failure.ts";
import { limits } from "../limits.ts";
import { shorten } from "../screen/text.ts";
import { parseBody } from "./body.ts";
import { refuseForeignHost, refuseWebPages } from "./guard.ts";
import { isLoopback } from "./loopback.ts";

/** A command that was understood and then failed is still a 200. */
const commandStatus: Partial<Record<ErrorCode, number>> = {
  bad_request: 400,
  unknown_method: 400,
  atl_bug: 500,
};

const refusalStatus: Partial<Record<ErrorCode, number>> = {
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  unknown_method: 404,
  too_large: 413,
  limit_reached: 429,
  atl_bug: 500,
};

export function sendEnvelope(reply: FastifyReply, envelope: Envelope): FastifyReply {
  return reply.code(envelope.success ? 200 : (commandStatus[envelope.code] ?? 200)).send(envelope);
}

function translate(error: FastifyError): Error {
  if (error.statusCode === 413) {
    return new AtlError(
      "too_large",
      `The body is over ${limits.bodyBytes} bytes.`,
      "Send less, or pass a file's path.",
    );
  }
  const callersFault = error.statusCode !== undefined && error.statusCode < 500;
  return callersFault ? new AtlError("bad_request", error.message, "Check the request.") : error;
}

function refuse(reply: FastifyReply, error: FastifyError): void {
  const failure = failureOf(null, translate(error));
  void reply.code(refusalStatus[failure.code] ?? 400).send(failure);
}

function noSchemas(): never {
  throw new Error("Routes take no JSON Schema here.");
}

/** A server that no web page can call, whose bodies are JSON whatever their type, and whose errors are envelopes. */
export function createApp(host: string): FastifyInstance {
  const app = fastify({
    bodyLimit: limits.bodyBytes,
    // Zod checks all input, and Fastify's own compilers would add 100 ms to each start.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },

    frameworkErrors: (error, _request, reply) => refuse(reply, error),
  });
  app.addHook("onRequest", ({ raw: { headers } }, reply, done) => {
    reply.header("x-content-type-options", "nosniff");
    // Off loopback the token does this job, and the machine's names are not ours to know.
    if (isLoopback(host)) refuseForeignHost(headers);
    refuseWebPages(headers);
    delete headers["content-type"];
    done();
  });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, async (_request: unknown, body: Buffer) =>
    parseBody(body),
  );
  app.setErrorHandler((error: FastifyError, _request, reply) => refuse(reply, error));
  app.setNotFoundHandler(({ method, url }) => {
    const route = `${method} ${shorten(url.replace(/\?.*/, ""), 80)}`;
    throw new AtlError("unknown_method", `There is no route ${route}.`, "Commands go to POST /command.");
  });
  return app;
}
