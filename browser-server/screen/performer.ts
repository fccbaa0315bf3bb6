import type { Deadline } from "../../core/deadline.ts";
import { hasCode, ignoring } from "../../core/errors.ts";
import type { Effects, InputKind } from "../../core/screen/screen.ts";
import type { Aftermath } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import { Incidents } from "./incidents.ts";
import { DialogCameFirst } from "./interruptions.ts";
import type { Activity, PageFrame } from "./page-frame.ts";

/** The longest wait for an action's requests. */
const capMs = 3000;
/** How long after a link is followed its request may take to show. */
const departureMs = 500;
const maxRounds = 4;

let actions = 0;

/** Runs input, and waits for what it started. */
export class Performer {
  /** The kind of input that the action under way has used. */
  used: InputKind | undefined;
  /** Set when the page has said that the action touched nothing. */
  quiet = false;
  /** The version of a reading that the page has said still holds, unless anything was waited for since. */
  standing: string | undefined;
  readonly #incidents: Incidents;

  constructor(
    private readonly tab: Tab,
    private readonly top: PageFrame,
    private readonly activity: Activity,
  ) {
    this.#incidents = new Incidents(tab, () => tab.emit("change"));
  }

  async perform(input: () => Promise<void>, deadline: Deadline): Promise<Effects> {
    const { tab, activity } = this;
    const before = { started: tab.navigation.started, documents: tab.navigation.documents };
    const blockedBy = tab.dialog;
    const notes: string[] = [];
    Object.assign(activity, { action: ++actions, frames: new Set() });
    Object.assign(this, { used: undefined, quiet: false, standing: undefined });
    this.#incidents.begin();
    try {
      await input();
      if (!this.quiet || this.#incidents.isDeparting || tab.navigation.started !== before.started)
        await this.#settle(before, notes, deadline);
      await tab.activity.settled(deadline);
    } catch (error) {
      const interrupted =
        (hasCode(error, "dialog_open") && tab.dialog !== blockedBy && !(error instanceof DialogCameFirst)) ||
        (hasCode(error, "not_found") && tab.closed);
      if (!interrupted || !deadline.mayHaveActed) throw error;
    } finally {
      activity.action = 0;
      this.#incidents.end();
    }
    notes.unshift(...tab.takeNotes(), ...this.#incidents.take());
    return { notes, dialog: tab.dialog, closed: tab.closed, input: this.used };
  }

  async awaitContent(deadline: Deadline): Promise<void> {
    Object.assign(this.activity, { action: ++actions, frames: new Set() });
    await this.#settleFrames(Math.min(capMs, deadline.remainingMs / 2), true, deadline)
      .catch(ignoring("dialog_open"))
      .finally(() => (this.activity.action = 0));
  }

  async #settle(
    before: { started: number; documents: number },
    notes: string[],
    deadline: Deadline,
  ): Promise<void> {
    const { tab } = this;
    const { navigation } = tab;
    this.standing = undefined;
    const endsAt = performance.now() + Math.min(capMs, deadline.remainingMs / 2);
    const leftMs = (): number => Math.max(0, endsAt - performance.now());
    let { started } = before;
    for (let round = 0; round < maxRounds; round++) {
      if (navigation.started !== started) {
        ({ started } = navigation);
        await tab.settled(deadline);
      }
      const { documents } = navigation;
      const outcomes = await this.#settleFrames(leftMs(), documents !== before.documents, deadline);
      notes.push(...outcomes.flatMap((outcome) => outcome?.notes ?? []));
      const isLeaving = (): boolean => navigation.started !== started || navigation.documents !== documents;
      const follows = outcomes.some((outcome) => outcome?.leaving);
      const isUnderWay = (): boolean => isLeaving() || this.#incidents.isLoadingCode || tab.hasNotes;
      await tab.until(() => isUnderWay() || !(follows || this.#incidents.isDeparting), deadline, departureMs);
      if (isLeaving()) continue;
      if (!this.#incidents.isLoadingCode || leftMs() === 0) return;
      await tab.until(() => !this.#incidents.isLoadingCode, deadline, leftMs());
    }
  }

  #settleFrames(maxMs: number, fresh: boolean, deadline: Deadline): Promise<(Aftermath | undefined)[]> {
    const frames = fresh ? [this.top] : [...new Set([this.top, ...this.activity.frames])];
    const settle = (frame: PageFrame): Promise<Aftermath | undefined> =>
      frame.call("settle", [maxMs, fresh], deadline).catch(ignoring("stale_ref"));
    return Promise.all(frames.map(settle));
  }
}
