import { join } from "node:path";
import { Deadline } from "../../core/deadline.ts";
import { ignoring, messageOf } from "../../core/errors.ts";
import { Files, writeAtomically } from "../../core/files.ts";
import { Queue } from "../../core/queue.ts";
import type { Session } from "../tabs/session.ts";
import type { Tab } from "../tabs/tab.ts";
import { isSentTo } from "./cookie.ts";
import { PageCookies, PageStorage } from "./page-state.ts";
import { distinct, readState, writeState } from "./session-state.ts";
import { formatState, isWebUrl, parseState, type State } from "./state-file.ts";

const checkpointDelayMs = 1000;
const checkpointLimitMs = 5000;

/** The file in which a named session's cookies and storage outlive the browser. */
export class KeptLogin {
  #state: State = { cookies: [], origins: [] };
  #written = "";
  readonly #due = new Set<Tab>();
  readonly #turns = new Queue();

  private constructor(
    private readonly session: Session,
    private readonly path: string,
  ) {}

  /** Fails if the file is damaged, and so leaves it as it is. */
  static async restore(session: Session, deadline: Deadline): Promise<KeptLogin> {
    const login = new KeptLogin(session, join(session.hub.settings.home, "sessions", `${session.name}.json`));
    const text = await new Files(session.hub.settings.home, { confined: false })
      .readText(login.path)
      .catch(ignoring("not_found"));
    if (text === undefined) return login;
    login.#state = parseState(text, login.path).state;
    await writeState(session, login.#state, deadline);
    return login;
  }

  async save(deadline: Deadline): Promise<void> {
    const { session } = this;
    await this.#turns.run(deadline, async () => this.#store(await readState(session, deadline)));
  }

  /** Soon saves what this tab can see, so that a crash loses little. No helper tab disturbs the screen. */
  checkpoint(tab: Tab): void {
    if (this.#due.has(tab)) return;
    this.#due.add(tab);
    setTimeout(() => {
      const deadline = new Deadline(checkpointLimitMs);
      this.#due.delete(tab);
      void this.#turns
        .run(deadline, () => this.#mergeFrom(tab, deadline))
        .catch(ignoring("timeout"))
        .catch((error: unknown) => tab.note(`The session's login was not saved: ${messageOf(error)}`))
        .finally(() => deadline.release());
    }, checkpointDelayMs).unref();
  }

  async #mergeFrom(tab: Tab, deadline: Deadline): Promise<void> {
    const { target } = tab;
    if (!target || tab.closed || tab.dialog || !isWebUrl(tab.url)) return;
    const url = new URL(tab.url);
    // Past the tab, which would bring a suspended page forward.
    const page: Pick<Tab, "send"> = { send: (method, params) => deadline.race(target.send(method, params)) };
    const seen = await Promise.all([
      new PageCookies(page, url.hostname, deadline).read(),
      new PageStorage(page, url.origin, "local", deadline).read(),
    ]).catch(() => undefined);
    // A page that is busy or leaving has nothing to add; the next load brings another checkpoint.
    if (!seen) return;
    const [cookies, localStorage] = seen;
    const unseen = this.#state.cookies.filter((cookie) => !isSentTo(cookie, url));
    const others = this.#state.origins.filter(({ origin }) => origin !== url.origin);
    await this.#store({
      cookies: distinct([...unseen, ...cookies]),
      origins: localStorage.length > 0 ? [...others, { origin: url.origin, localStorage }] : others,
    });
  }

  async #store(state: State): Promise<void> {
    const text = formatState(state);
    if (text !== this.#written) await writeAtomically(this.path, text);
    this.#state = state;
    this.#written = text;
  }
}
