import { Deadline } from "../core/deadline.ts";
import { AtlError } from "../core/errors.ts";
import type { Hub } from "../core/hub.ts";
import { limits } from "../core/limits.ts";
import { perOwner } from "../core/per-owner.ts";
import type { Address, Port, PortStatus } from "../core/port.ts";
import type { BrowserDevice } from "./device.ts";
import { WebScreen } from "./screen/web-screen.ts";
import { Session } from "./tabs/session.ts";
import type { Tab } from "./tabs/tab.ts";

const defaultName = "default";
const shutdownMs = 10_000;

/** The browser server: its sessions, their tabs, and a screen for each. */
export class BrowserPort implements Port<WebScreen> {
  readonly name = "browser";
  readonly #default: Session;
  readonly #sessions = new Map<string, Session>();
  readonly screenOf = perOwner((tab: Tab) => new WebScreen(tab, this.hub));

  constructor(
    private readonly device: BrowserDevice,
    private readonly hub: Hub,
  ) {
    this.#default = new Session(defaultName, true, device, hub);
    this.#sessions.set(defaultName, this.#default);
  }

  started(): Promise<void> {
    return this.device.started();
  }

  async status(): Promise<PortStatus> {
    return this.device.status();
  }

  get current(): Session {
    return this.#sessions.get(this.hub.currentSession) ?? this.#default;
  }

  sessions(): Session[] {
    return [...this.#sessions.values()];
  }

  /** The session of that name, or the current one, ready for use. */
  async session(name: string | undefined, deadline: Deadline): Promise<Session> {
    const session = this.sessionNamed(name);
    await session.ready(deadline);
    return session;
  }

  sessionNamed(name: string | undefined): Session {
    const session = name === undefined ? this.current : this.#sessions.get(name);
    if (session) return session;
    throw new AtlError(
      "not_found",
      `No session named ${JSON.stringify(name)} is open.`,
      `Open it with \`createSession\`. Open now: ${[...this.#sessions.keys()].join(", ")}.`,
    );
  }

  /** A tab id is enough to find a tab in any session. */
  async tab({ session: name, tabId }: Address, deadline: Deadline): Promise<Tab> {
    if (name === undefined && tabId !== undefined)
      name = this.sessions().find((session) => session.tabs().some(({ id }) => id === tabId))?.name;
    return (await this.session(name, deadline)).tab(tabId, deadline);
  }

  async screen(address: Address, deadline: Deadline): Promise<WebScreen> {
    return this.screenOf(await this.tab(address, deadline));
  }

  async createSession(name: string, ephemeral: boolean, deadline: Deadline): Promise<Session> {
    if (this.#sessions.has(name)) {
      const hint = "Use it with `switchSession`, or with the `session` parameter.";
      throw new AtlError("already_exists", `Session ${name} is already open.`, hint);
    }
    if (this.#sessions.size >= limits.sessions) {
      const message = `At most ${limits.sessions} sessions can be open.`;
      throw new AtlError("limit_reached", message, "Close one with `closeSession`.");
    }
    const session = new Session(name, ephemeral, this.device, this.hub);
    this.#sessions.set(name, session);
    await session.ready(deadline).catch((error: unknown) => {
      this.#sessions.delete(name);
      void this.device.endSession?.(name);
      throw error;
    });
    return session;
  }

  async closeSession(session: Session, deadline: Deadline): Promise<void> {
    if (session === this.#default) {
      const hint = "Use `clearState` to log out of everything in it.";
      throw new AtlError("bad_request", "The default session cannot be closed.", hint);
    }
    if (session === this.current) this.hub.currentSession = defaultName;
    this.#sessions.delete(session.name);
    await session.close(deadline).finally(() => this.device.endSession?.(session.name));
  }

  async close(): Promise<void> {
    const deadline = new Deadline(shutdownMs);
    await Promise.allSettled(this.sessions().map((session) => deadline.race(session.close(deadline))));
    deadline.release();
    await this.device.close();
  }
}
