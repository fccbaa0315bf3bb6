import { join } from "node:path";
import { Deadline } from "../../core/deadline.ts";
import { ignoring, messageOf } from "../../core/errors.ts";
import { Files, writeAtomically } from "../../core/files.ts";
import { Queue } from "../../core/queue.ts";
import { isHttpUrl } from "../../core/urls.ts";
import type { Session } from "../tabs/session.ts";
import type { Tab } from "../tabs/tab.ts";
import { seesSameSiteCookies } from "./arrival.ts";
import { isSentTo } from "./cookie.ts";
import { pathsOf, placeAt, placesOf, type Place } from "./places.ts";
import { joined, knownPlaces, noteOpenPages, stateAt, writeState } from "./session-state.ts";
import { formatState, parseState, type State } from "./state-file.ts";
import { storesOf, visitEach } from "./visit.ts";

const checkpointDelayMs = 1000;
const checkpointLimitMs = 5000;
const busyAfterMs = 2000;
/** Of a save's time, this share may go to reading; the rest is for writing what was read. */
const readingShare = 0.8;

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
    const { home } = session.hub.settings;
    const login = new KeptLogin(session, join(home, "sessions", `${session.name}.json`));
    const text = await new Files(home, { confined: false }).readText(login.path).catch(ignoring("not_found"));
    if (text === undefined) return login;
    login.#state = parseState(text, login.path).state;
    await writeState(session, login.#state, deadline);
    for (const place of placesOf(session).all) place.unsaved = false;
    return login;
  }

  /** Reads the latest places first. If time runs out or the browser fails, the others keep what the file had. */
  async save(deadline: Deadline): Promise<void> {
    const { session } = this;
    await this.#turns.run(deadline, async () => {
      // This needs no helper tab, which a browser that is shutting down may not open in time.
      if (session.active && this.#due.has(session.active)) await this.#saveFrom(session.active, deadline);
      const reading = new Deadline(deadline.remainingMs * readingShare);
      const found = new Map<Place, State>();
      const places = knownPlaces(session).filter(({ unsaved }) => unsaved);
      try {
        await visitEach(session, places.reverse(), reading, async (visit) => {
          found.set(visit.place, await stateAt(visit));
          visit.place.unsaved = false;
        });
      } finally {
        reading.release();
        // The pages that are open can go on to change their own.
        noteOpenPages(session);
        await this.#store(found);
      }
    });
  }

  /** Soon saves what this tab can see, so that a crash loses little. No helper tab disturbs the screen. */
  checkpoint(tab: Tab): void {
    if (this.#due.has(tab)) return;
    this.#due.add(tab);
    setTimeout(() => {
      const deadline = new Deadline(checkpointLimitMs);
      this.#due.delete(tab);
      void this.#turns
        .run(deadline, () => this.#saveFrom(tab, deadline))
        .catch(ignoring("timeout"))
        .catch((error: unknown) => tab.note(`The session's login was not saved: ${messageOf(error)}`))
        .finally(() => deadline.release());
    }, checkpointDelayMs).unref();
  }

  async #saveFrom(tab: Tab, deadline: Deadline): Promise<void> {
    const { target, url } = tab;
    if (!target || tab.closed || tab.dialog || !isHttpUrl(url)) return;
    const { origin, pathname } = new URL(url);
    const place = placeAt(origin, [pathname]);
    // Past the tab, which would bring a suspended page forward.
    const page: Pick<Tab, "send"> = { send: (method, params) => target.send(method, params) };
    const found = await deadline.atMost(
      busyAfterMs,
      stateAt(storesOf(page, place, deadline)).catch(() => undefined),
    );
    // A page that is busy or leaving has nothing to add; the next load brings another checkpoint.
    if (!found || tab.url !== url) return;
    const hidden = seesSameSiteCookies(tab) ? [] : this.#state.cookies;
    await this.#store(new Map([[place, joined([{ cookies: hidden, origins: [] }, found])]]));
  }

  /** Puts what was found at each place in place of what the file had there. */
  async #store(found: Map<Place, State>): Promise<void> {
    const places = [...found.keys()];
    const origins = new Set(places.map(({ origin }) => origin));
    const urls = places.flatMap((place) =>
      pathsOf(place).map((pathname) => Object.assign(new URL(place.origin), { pathname })),
    );
    const elsewhere = {
      cookies: this.#state.cookies.filter((cookie) => !urls.some((url) => isSentTo(cookie, url))),
      origins: this.#state.origins.filter(({ origin }) => !origins.has(origin)),
    };
    this.#state = joined([elsewhere, ...found.values()]);
    const text = formatState(this.#state);
    if (text !== this.#written) await writeAtomically(this.path, text);
    this.#written = text;
  }
}
