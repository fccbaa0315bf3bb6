import { z } from "zod";
import type { ProtocolHeaders } from "../inspector/protocol.ts";
import type { Exchange } from "./network-log.ts";
import type { Body } from "./protocol.ts";
import type { Redactor } from "./redaction.ts";

const headers = z.record(z.string(), z.string());

export const exchangeSchema = z.object({
  id: z.number(),
  method: z.string(),
  url: z.string(),
  type: z.string(),
  status: z.number().optional(),
  mimeType: z.string().optional(),
  size: z.number().optional().describe("Bytes in the body."),
  durationMs: z.number().optional(),
  pending: z.boolean().optional(),
  error: z.string().optional(),
  mocked: z.boolean().optional(),
  cached: z.boolean().optional(),
  requestHeaders: headers.optional(),
  requestBody: z.string().optional(),
  responseHeaders: headers.optional(),
});

export function sentHeaders({ request, metrics }: Exchange): ProtocolHeaders {
  const refined = metrics?.requestHeaders ?? {};
  return Object.keys(refined).length > 0 ? refined : request.headers;
}

export function redactedBody({ type }: Exchange, { body, base64Encoded }: Body, redact: Redactor): string {
  if (base64Encoded) return body;
  return type === "script" || type === "stylesheet" ? redact.source(body) : redact.text(body);
}

export function hasFailed({ error, response }: Exchange): boolean {
  return error !== undefined || (response?.status ?? 0) >= 400;
}

/** What callers see of an exchange; fields with nothing to say are left out. */
export function viewOf(
  exchange: Exchange,
  redact: Redactor,
  details: boolean,
): z.input<typeof exchangeSchema> {
  const { id, type, request, response, durationMs, size, error } = exchange;
  return {
    id,
    method: request.method,
    url: redact.text(request.url),
    type,
    status: response?.status,
    mimeType: response?.mimeType || undefined,
    size: response && size,
    durationMs: durationMs === undefined ? undefined : Math.round(durationMs),
    pending: durationMs === undefined || undefined,
    error: error && redact.text(error),
    mocked: response?.source === "inspector-override" || undefined,
    cached: response?.source.endsWith("-cache") || undefined,
    ...(details && {
      requestHeaders: redact.headers(sentHeaders(exchange)),
      requestBody: request.postData && redact.text(request.postData),
      responseHeaders: response && redact.headers(response.headers),
    }),
  };
}
