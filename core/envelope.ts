import type { ErrorCode } from "./errors.ts";

export type PortName = "browser" | "native";

export type CallId = string | number | null;

export interface Success<Result = Record<string, unknown>> {
  id: CallId;
  success: true;
  result: Result;
}

export interface Failure {
  id: CallId;
  success: false;
  error: string;
  code: ErrorCode;
  hint?: string;
  /** Input had gone out before the failure, so look before trying again. */
  mayHaveActed?: true;
  [detail: string]: unknown;
}

export type Envelope<Result = Record<string, unknown>> = Success<Result> | Failure;
