import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { Events } from "../../core/events.ts";
import { springboardBundleId, type AppState, type Runner } from "../device.ts";

/** Keeps track of the app in front, so as to tell one that crashed from one that was closed. */
export class Foreground {
  /** The app in front when the screen was last read. */
  bundleId: string | undefined;
  /** The app that was last opened or in front, while it is expected to be running. */
  #watched: string | undefined;
  #crashed: string | undefined;

  constructor(
    private readonly runner: Runner,
    private readonly events: Events,
  ) {}

  /** Call before ending an app on purpose, or before anything that makes iOS end it. */
  expectExit(bundleId: string): void {
    if (this.#watched === bundleId) this.#watched = undefined;
    if (this.#crashed === bundleId) this.#crashed = undefined;
  }

  /** Call once an app has been launched. */
  expectRunning(bundleId: string): void {
    [this.#watched, this.#crashed] = [bundleId, undefined];
  }

  /** Fails with `app_crashed`, once, if the app that was in front has ended. */
  async noteInFront(bundleId: string, deadline: Deadline): Promise<void> {
    const watched = this.#watched;
    const changed = bundleId !== this.bundleId;
    this.bundleId = bundleId;
    if (changed) this.events.emit("app-changed", { bundleId });
    if (bundleId !== springboardBundleId) {
      // A tap that was meant for an app that has just ended may have opened another from the home screen.
      if (changed && watched !== undefined && watched !== bundleId)
        await this.requireAlive(watched, deadline);
      return this.expectRunning(bundleId);
    }
    if (watched === undefined) return;
    // Under a system alert the app still counts as in front. In the background, iOS may end it at will.
    if ((await this.requireAlive(watched, deadline)) === "background") this.#watched = undefined;
  }

  async requireAlive(bundleId: string, deadline: Deadline): Promise<AppState> {
    const state = await this.stateOf(bundleId, deadline);
    if (state !== "crashed") return state;
    throw new AtlError(
      "app_crashed",
      `${bundleId} crashed, or was ended from outside ATL.`,
      "Start it again with `openApp`; `logs` may show the cause.",
      { bundleId },
    );
  }

  /** The app in front. Under a system alert, or after a crash, it is the one that was. */
  async current(deadline: Deadline): Promise<string> {
    const inFront = await this.runner.activeApp(deadline);
    return inFront === springboardBundleId ? (this.#watched ?? this.#crashed ?? inFront) : inFront;
  }

  async stateOf(bundleId: string, deadline: Deadline): Promise<AppState | "crashed"> {
    const state = await this.runner.appState(bundleId, deadline);
    if (state !== "notRunning") return state;
    if (this.#watched === bundleId) [this.#watched, this.#crashed] = [undefined, bundleId];
    return this.#crashed === bundleId ? "crashed" : state;
  }
}
