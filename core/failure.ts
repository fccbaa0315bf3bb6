import type { CallId, Envelope, Failure } from "./envelope.ts";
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

export function errorOf({ id: _id, success: _success, code, error, hint, ...details }: Failure): AtlError {
  return new AtlError(code, error, hint, details);
}

/** Throws the failure, if that is what the envelope holds. */
export function resultOf<Result>(envelope: Envelope<Result>): Result {
  if (envelope.success) return envelope.result;
  throw errorOf(envelope);
}
