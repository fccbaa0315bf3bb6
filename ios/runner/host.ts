import type { Deadline } from "../../core/deadline.ts";
import type { AtlError } from "../../core/errors.ts";

/** Whoever keeps a WebDriverAgent running, as its HTTP client sees them. */
export interface RunnerHost {
  /** Waits while the runner builds or restarts. Another URL than last time is another process, with no session. */
  url(deadline: Deadline): Promise<string>;
  /** The connection to `url` broke or was refused. Gives the error for the caller, and sees to a new runner. */
  lost(url: string, deadline: Deadline): Promise<AtlError>;
  /** Replaces the runner at `url`, whose queue is stuck. Missing where ATL did not start it. */
  restart?(url: string): void;
}
