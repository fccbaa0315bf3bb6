import { z } from "zod";

export const methodParam = z
  .string()
  .regex(/^[a-z-]{1,30}$/i, "must be an HTTP method")
  .toUpperCase();

/** Names come out in lower case, so that they can override defaults. */
export const headersParam = z
  .record(
    z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "must be a header's name"),
    z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, "must be one line of Latin-1 text"),
  )
  .overwrite((headers) =>
    Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  )
  .default({});

export const bodyParam = z
  .union([z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())])
  .optional()
  .describe("Text, or an object or array to send as JSON.");

export function encodeBody(body: z.output<typeof bodyParam>): { text?: string; type?: string } {
  return typeof body === "object" ? { text: JSON.stringify(body), type: "application/json" } : { text: body };
}
