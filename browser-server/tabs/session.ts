import type { Deadline } from "../../core/deadline.ts";
import type { Hub } from "../../core/hub.ts";
import type { Tab } from "./tab.ts";

/** Tabs that share cookies and storage. */
export declare class Session {
  readonly name: string;
  /** Nothing of it outlives ATL. True for `default`. */
  readonly ephemeral: boolean;
  readonly hub: Hub;
  /** The listed tabs, oldest first. */
  tabs(): Tab[];
  /** The tab with this id, or else the active one, which is opened if there is none. */
  tab(tabId: string | undefined, deadline: Deadline): Promise<Tab>;
  openTab(options: { focus: boolean }, deadline: Deadline): Promise<Tab>;
  /** Runs work in a blank background tab that is never listed, and closes it. */
  withHelperTab<T>(deadline: Deadline, work: (tab: Tab) => Promise<T>): Promise<T>;
}
