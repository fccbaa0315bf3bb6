import type { Deadline } from "./deadline.ts";
import type { PortName } from "./envelope.ts";
import type { Screen } from "./screen/screen.ts";

/** Which screen a call means; the current one when left out. */
export interface Address {
  session?: string;
  tabId?: string;
}

export interface PortStatus {
  backend: string;
  device: string | null;
  ready: boolean;
  /** What start-up is doing, or why the port is not ready. */
  detail?: string;
}

/** One of the two servers, as the dispatcher sees it. */
export interface Port<S extends Screen = Screen> {
  readonly name: PortName;
  /** Resolves, and never rejects, when start-up is over. Commands wait for it before their deadline begins. */
  started(): Promise<void>;
  status(): Promise<PortStatus>;
  /** Fails with `no_device` or `not_found` when there is no such screen. */
  screen(address: Address, deadline: Deadline): Promise<S>;
  close(): Promise<void>;
}

export type ScreenOf<P extends Port> = Awaited<ReturnType<P["screen"]>>;
