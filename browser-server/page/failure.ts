import type { ErrorCode } from "../../core/errors.ts";

/** Becomes an `AtlError` on the server. */
export class Failure {
  constructor(
    readonly code: ErrorCode,
    readonly message: string,
    readonly hint?: string,
  ) {}
}
