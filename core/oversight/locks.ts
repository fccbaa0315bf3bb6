import { AtlError } from "../errors.ts";

export interface Lock {
  agent: string;
  expiresAt: number;
}

/** Which agent has which tab to itself. */
export class Locks {
  readonly #byTab = new Map<string, Lock>();

  holder(tabId: string): Lock | undefined {
    const lock = this.#byTab.get(tabId);
    if (!lock || lock.expiresAt > Date.now()) return lock;
    this.#byTab.delete(tabId);
    return undefined;
  }

  /** Fails with `locked` if another agent holds the tab. */
  check(tabId: string, agent: string | undefined): void {
    const lock = this.holder(tabId);
    if (!lock || lock.agent === agent) return;
    const seconds = Math.ceil((lock.expiresAt - Date.now()) / 1000);
    throw new AtlError(
      "locked",
      `${JSON.stringify(lock.agent)} has locked tab ${tabId} for ${seconds} s more.`,
      "Wait, work in another tab, or pass `agent` if the lock is yours.",
      { owner: lock.agent },
    );
  }

  take(tabId: string, agent: string, seconds: number): Lock {
    this.check(tabId, agent);
    const lock = { agent, expiresAt: Date.now() + seconds * 1000 };
    this.#byTab.set(tabId, lock);
    return lock;
  }

  release(tabId: string, agent: string | undefined): boolean {
    this.check(tabId, agent);
    return this.#byTab.delete(tabId);
  }
}
