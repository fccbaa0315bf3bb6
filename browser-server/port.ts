import type { Deadline } from "../core/deadline.ts";
import type { Hub } from "../core/hub.ts";
import type { Address, Port, PortStatus } from "../core/port.ts";
import type { BrowserDevice } from "./device.ts";
import type { WebScreen } from "./screen/web-screen.ts";
import type { Session } from "./tabs/session.ts";
import type { Tab } from "./tabs/tab.ts";

export declare class BrowserPort implements Port<WebScreen> {
  constructor(device: BrowserDevice, hub: Hub);
  readonly name: "browser";
  started(): Promise<void>;
  status(): Promise<PortStatus>;
  session(name: string | undefined, deadline: Deadline): Promise<Session>;
  screen(address: Address, deadline: Deadline): Promise<WebScreen>;
  screenOf(tab: Tab): WebScreen;
  close(): Promise<void>;
}
