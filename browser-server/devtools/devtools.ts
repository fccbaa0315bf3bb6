import { perOwner } from "../../core/per-owner.ts";
import type { Extension } from "../tabs/extension.ts";
import type { Session } from "../tabs/session.ts";
import type { Tab } from "../tabs/tab.ts";
import type { BoundedLog } from "./bounded-log.ts";
import { recordConsole, type ConsoleEntry } from "./console-log.ts";
import { Interception } from "./interception.ts";
import { Mocks } from "./mocks.ts";
import { NetworkLog } from "./network-log.ts";

export const consoleOf = perOwner<Tab, BoundedLog<ConsoleEntry>>(recordConsole);
export const networkOf = perOwner((tab: Tab) => new NetworkLog(tab));
export const interceptionOf = perOwner((tab: Tab) => new Interception(tab));
export const mocksOf = perOwner<Session, Mocks>(() => new Mocks());

export function applyMocks(tab: Tab): void {
  interceptionOf(tab).use(mocksOf(tab.session).responder);
}

export const devtools: Extension = {
  tabOpened(tab) {
    applyMocks(tab);
    if (tab.hidden) return;
    consoleOf(tab);
    networkOf(tab);
  },
};
