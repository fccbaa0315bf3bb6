import type { EventEmitter } from "node:events";
import type { Deadline } from "../core/deadline.ts";
import type { Queue } from "../core/queue.ts";
import type { SimulatorControl } from "../native-server/device.ts";
import type { WdaClient } from "./wda/client.ts";

export interface PhoneEvents {
  /** Its simulator was shut down or deleted. The next `Phones.open` gives another phone. */
  gone: [reason: string];
}

/** One running iPhone, as both ports share it. */
export interface Phone extends EventEmitter<PhoneEvents> {
  /** For people, such as `iPhone 17 (iOS 26.2)`. */
  readonly name: string;
  /** One screen, so one queue for both ports. */
  readonly queue: Queue;
  /** Its requests wait while the runner builds or restarts. */
  readonly wda: WdaClient;
  /** Whether a request to `wda` would go out at once. */
  readonly runnerReady: boolean;
  /** Missing when `--wda-url` and `--inspector-url` are all that ATL has. */
  readonly simulator?: BootedSimulator;
}

export interface BootedSimulator extends SimulatorControl {
  /** The path of webinspectord's Unix socket, which changes with each boot. */
  inspectorSocket(deadline: Deadline): Promise<string>;
}

/** Safari has one profile, so each session has a phone of its own. The first is named `default`. */
export interface Phones {
  /** Resolves, and never rejects, when the first phone has booted or failed to. Its runner may still be building. */
  started(): Promise<void>;
  status(): { device: string | null; ready: boolean; detail?: string };
  /** The session's phone, which is made and booted if need be. */
  open(session: string, deadline: Deadline): Promise<Phone>;
  /** Deletes a named session's simulator. It does nothing to `default`. */
  release(session: string): Promise<void>;
}
