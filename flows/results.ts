import type { ErrorCode } from "../core/errors.ts";
import type { Flow, Step } from "./format/flow.ts";

/** What the screen held when a step failed. A part that could not be read holds the reason. */
export interface Evidence {
  /** A JPEG, in base64. */
  screenshot?: string;
  outline?: string;
  console?: string;
}

/** Holds no secret. */
export interface FlowFailure extends Evidence {
  /** Missing when the flow got no device. */
  step?: Step;
  code: ErrorCode;
  message: string;
  hint?: string;
  /** The screen showed a secret, so there is no screenshot. */
  showsSecret: boolean;
}

export interface StepResult {
  step: Step;
  outcome: "passed" | "skipped" | "failed";
  ms: number;
}

/** One run of a flow from its start. */
export interface Attempt {
  steps: StepResult[];
  ms: number;
  failure?: FlowFailure;
  /** Its machine went away, which says nothing about the flow. */
  lost: boolean;
  /** The device could not be freed afterwards. */
  warning?: string;
}

export const statuses = ["failed", "flaky", "passed", "skipped"] as const;

export type Status = (typeof statuses)[number];

export interface FlowResult {
  flow: Flow;
  /** `flaky` passed on a retry; `skipped` did not finish before an interrupt. */
  status: Status;
  attempts: Attempt[];
  ms: number;
}

export interface SuiteResult {
  startedAt: Date;
  ms: number;
  /** In the order that the flows were named, whichever worker ran them. */
  flows: FlowResult[];
}

export interface Listener {
  onStep(flow: Flow, result: StepResult): void;
  /** A failed attempt that another will follow. */
  onRetry(flow: Flow, attempt: Attempt): void;
  onFlow(result: FlowResult): void;
}

export function countOf({ flows }: SuiteResult, status: Status): number {
  return flows.filter((flow) => flow.status === status).length;
}
