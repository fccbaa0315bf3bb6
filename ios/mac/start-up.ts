import { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode, messageOf } from "../../core/errors.ts";

export type Log = (line: string) => void;

export interface Step {
  /** Such as `Booting iPhone 17`. */
  title: string;
  seconds: number;
  /** What to do if it takes longer. */
  hint: string;
  /** Aborts, with an `AtlError`, when its result is no longer wanted. */
  signal?: AbortSignal;
}

/** Runs work that belongs to no one command, within a time of its own. It fails only with an `AtlError`. */
export async function runStep<T>(
  { title, seconds, hint, signal }: Step,
  work: (deadline: Deadline) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const deadline = new Deadline(seconds * 1000);
  if (signal) deadline.follow(signal);
  try {
    return await work(deadline);
  } catch (error) {
    if (hasCode(error, "timeout")) {
      throw new AtlError("setup_failed", `${title} took more than ${seconds} s.`, hint);
    }
    throw error instanceof AtlError
      ? error
      : new AtlError("setup_failed", `${title} failed: ${messageOf(error)}`, hint);
  } finally {
    deadline.release();
  }
}

/** The first simctl command after a restart of the Mac starts a service, and can take a minute. */
export function askXcode<T>(work: (deadline: Deadline) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const hint = "Open Xcode once. If simctl hangs, restart the Mac.";
  return runStep({ title: "Asking Xcode for its simulators", seconds: 120, hint, signal }, work);
}

/** A failure and its fix, for the log and `/status`. */
export function withFix(error: unknown): string {
  return error instanceof AtlError && error.hint ? `${error.message} ${error.hint}` : messageOf(error);
}
