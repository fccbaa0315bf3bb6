import type { Deadline } from "../core/deadline.ts";
import type { PortStatus } from "../core/port.ts";
import type { Queue } from "../core/queue.ts";

/** The source of the devices that 9223 drives: one for each session. */
export interface NativeBackend {
  /** Resolves, and never rejects, when start-up is over. */
  started(): Promise<void>;
  status(): Promise<PortStatus>;
  /** Fails with `no_device` and what to do, if there is none. */
  device(session: string | undefined, deadline: Deadline): Promise<NativeDevice>;
  close(): Promise<void>;
}

export interface NativeDevice {
  /** Shared with Safari's tabs where they are on the same screen. */
  readonly queue: Queue;
  readonly runner: Runner;
  /** Missing where ATL has only the runner, as with `--wda-url`. */
  readonly simulator?: SimulatorControl;
}

/** What XCTest can do. */
export interface Runner {
  /** The XML tree of the app in front. A `cheap` read leaves out the attributes that cost a query each. */
  source(detail: "full" | "cheap", deadline: Deadline): Promise<string>;
}

/** What only the simulator's own tools can do. */
export interface SimulatorControl {
  listApps(deadline: Deadline): Promise<{ bundleId: string; name: string }[]>;
}
