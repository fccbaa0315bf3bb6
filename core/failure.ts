import type { CallId, Failure } from "./envelope.ts";
import { AtlError, messageOf } from "./errors.ts";
import { withoutUrlPasswords } from "./urls.ts";

function asAtlError(error: unknown): AtlError {
  if (error instanceof AtlError) return error;
  console.error(error);
  return new AtlError(
    "atl_bug",
    `ATL failed: ${messageOf(error)}`,
    "Please report this, with the server's log.",
  );
}

export function failureOf(id: CallId, thrown: unknown): Failure {
  const { code, message, hint, details } = asAtlError(thrown);
  return { id, success: false, error: withoutUrlPasswords(message), code, hint, ...details };
}
