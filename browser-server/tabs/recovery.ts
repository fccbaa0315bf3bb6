import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import { shownUrl } from "./failures.ts";
import type { Tab } from "./tab.ts";

export type Cause = "crashed" | "stopped responding" | "kept opening dialogs";

interface Fault {
  cause: Cause;
  error: AtlError;
  /** The page to load again, unless it is likely to do the same at once. */
  reopen: URL | undefined;
  /** The calls that have failed with it. */
  told: Set<Deadline>;
  recovering?: Promise<void>;
}

/** Brings a tab back after its process has ended, and makes sure that a caller hears what was lost. */
export class Recovery {
  #fault: Fault | undefined;
  #lastHungUrl: string | undefined;

  constructor(private readonly tab: Tab) {}

  /** What befell the page, until it has a new process. */
  get error(): AtlError | undefined {
    return this.#fault?.error;
  }

  /** Gives the error for the calls under way. */
  record(cause: Cause): AtlError {
    if (this.#fault) return this.#fault.error;
    const { url, navigation } = this.tab;
    const repeats = navigation.phase === "parsing" || (cause !== "crashed" && url === this.#lastHungUrl);
    if (cause !== "crashed") this.#lastHungUrl = url;
    const reopen = /^(?:https?|file):/.test(url) && !repeats ? new URL(url) : undefined;
    const error = new AtlError(
      cause === "crashed" ? "page_crashed" : "page_hung",
      `The page at ${shownUrl(url)} ${cause}. What was typed or changed in it is lost; cookies and storage remain.`,
      reopen ? "The next command loads it again." : "The tab is now blank: use `goto`.",
    );
    this.#fault = { cause, error, reopen, told: new Set() };
    return error;
  }

  heardBy(deadline: Deadline): void {
    this.#fault?.told.add(deadline);
  }

  /** A call that is leaving the page anyway neither fails nor loads it again. */
  async run(deadline: Deadline, leaving: boolean): Promise<void> {
    const fault = this.#fault;
    if (!fault) return;
    const unheard = fault.cause === "crashed" && fault.told.size === 0 && !leaving;
    if (unheard || fault.told.has(deadline)) {
      fault.told.add(deadline);
      throw fault.error;
    }
    if (fault.recovering) return deadline.join(fault.recovering, () => this.run(deadline, leaving));
    fault.recovering = this.#revive(fault, leaving ? undefined : fault.reopen, deadline).finally(() => {
      fault.recovering = undefined;
    });
    await deadline.race(fault.recovering);
  }

  async #revive(fault: Fault, url: URL | undefined, deadline: Deadline): Promise<void> {
    await this.tab.revive(deadline);
    this.#fault = undefined;
    this.tab.url = "about:blank";
    this.tab.note(`${fault.error.message} ATL restarted it.`);
    if (url) await this.tab.navigate(url, deadline).catch(ignoring("navigation_failed"));
  }
}
