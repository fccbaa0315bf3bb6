import type { Command } from "../core/command.ts";
import type { PortName } from "../core/envelope.ts";
import { errorCodes } from "../core/errors.ts";
import { paramsOf } from "../core/params.ts";
import { version } from "../core/version.ts";
import { commandsOf } from "./describe.ts";
import { jsonSchemaOf, type JsonSchema } from "./json-schema.ts";

const schemaPath = (name: string): string => `#/components/schemas/${name}`;
const ref = (name: string): object => ({ $ref: schemaPath(name) });
const json = (schema: object): object => ({ "application/json": { schema } });
const failure = (description: string): object => ({ description, content: json(ref("Failure")) });

const callId = { type: ["string", "number", "null"], description: "Given back in the reply." };
const text = { type: "string" };

const failureSchema = {
  type: "object",
  required: ["id", "success", "error", "code"],
  properties: {
    id: callId,
    success: { const: false },
    error: text,
    code: { type: "string", enum: Object.keys(errorCodes) },
    hint: text,
    mayHaveActed: { const: true, description: "Input had gone out, so look before trying again." },
  },
};

const statusSchema = {
  type: "object",
  required: ["backend", "device", "ready", "version"],
  properties: {
    backend: text,
    device: { type: ["string", "null"] },
    ready: { type: "boolean" },
    detail: text,
    version: text,
  },
};

/** A recursive schema points at its own root, which here is not the document's. */
function rootedAt(path: string, schema: JsonSchema): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    key === "$ref" && typeof value === "string" ? value.replace("#", path) : value,
  ) as JsonSchema;
}

function schemasOf([method, command]: [string, Command], port: PortName): [string, object][] {
  const params = jsonSchemaOf(paramsOf(command, port), "input");
  const result = jsonSchemaOf(command.result, "output");
  const request = {
    type: "object",
    description: command.summary,
    required: params.required ? ["method", "params"] : ["method"],
    properties: { id: callId, method: { type: "string", const: method }, params: ref(`${method}Params`) },
    examples: command.example && [{ method, params: command.example }],
  };
  return [
    [`${method}Request`, request],
    [`${method}Params`, rootedAt(schemaPath(`${method}Params`), params)],
    [`${method}Result`, rootedAt(schemaPath(`${method}Result`), result)],
  ];
}

function commandOperation(methods: string[]): object {
  const mapping = Object.fromEntries(methods.map((method) => [method, schemaPath(`${method}Request`)]));
  const request = {
    oneOf: methods.map((method) => ref(`${method}Request`)),
    discriminator: { propertyName: "method", mapping },
  };
  const result = { anyOf: methods.map((method) => ref(`${method}Result`)) };
  const success = {
    type: "object",
    required: ["id", "success", "result"],
    properties: { id: callId, success: { const: true }, result },
  };
  return {
    operationId: "command",
    summary: "Run a command.",
    requestBody: { required: true, content: json(request) },
    responses: {
      200: {
        description: "The command was understood. The result of `METHOD` is `METHODResult`.",
        content: json({ oneOf: [success, ref("Failure")] }),
      },
      400: failure("Bad JSON, an unknown method or bad parameters."),
      401: failure(errorCodes.unauthorized),
      403: failure(errorCodes.forbidden),
      413: failure(errorCodes.too_large),
    },
  };
}

function reading(operationId: string, summary: string, content: object, more: object = {}): object {
  const responses = { 200: { description: summary, content }, 403: failure(errorCodes.forbidden) };
  return { get: { operationId, summary, responses, ...more } };
}

/** One port's HTTP interface, as OpenAPI 3.1. */
export function openApiDocument(port: PortName): object {
  const commands = commandsOf(port);
  const pong = { type: "object", required: ["status"], properties: { status: { const: "ok" }, mode: text } };
  return {
    openapi: "3.1.0",
    info: { title: `ATL ${port} server`, version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: "." }],
    security: [{}, { token: [] }],
    paths: {
      "/command": { post: commandOperation(commands.map(([method]) => method)) },
      "/ping": reading("ping", "Whether the server listens.", json(pong), { security: [] }),
      "/status": reading("status", "The backend, the device and its readiness.", json(statusSchema)),
      "/events": reading("events", "Server-sent events.", { "text/event-stream": { schema: text } }),
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "Needed off loopback." } },
      schemas: {
        Failure: failureSchema,
        ...Object.fromEntries(commands.flatMap((entry) => schemasOf(entry, port))),
      },
    },
  };
}
