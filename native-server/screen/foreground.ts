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
    this.expectExit(bundleId);
    this.#watched = bundleId;
  }

  /** Fails with `app_crashed`, once, if the home screen is in front because the app has ended. */
  async noteInFront(bundleId: string, deadline: Deadline): Promise<void> {
    const watched = this.#watched;
    const changed = bundleId !== this.bundleId;
    this.bundleId = bundleId;
    if (changed) this.events.emit("app-changed", { bundleId });
    if (bundleId !== springboardBundleId) return this.expectRunning(bundleId);
    if (watched === undefined) return;
    const state = await this.stateOf(watched, deadline);
    // Under a system alert the app still counts as in front. In the background, iOS may end it at will.
    if (state === "background") this.#watched = undefined;
    if (state !== "crashed") return;
    throw new AtlError(
      "app_crashed",
      `${watched} crashed, or was ended from outside ATL. The home screen is in front.`,
      "Start it again with `openApp`; `logs` may show the cause.",
      { bundleId: watched },
    );
  }

  /** The app that was last in front, if it has crashed and nothing has been opened since. */
  get lost(): string | undefined {
    return this.#watched === undefined ? this.#crashed : undefined;
  }

  async stateOf(bundleId: string, deadline: Deadline): Promise<AppState | "crashed"> {
    const state = await this.runner.appState(bundleId, deadline);
    if (state !== "notRunning") return state;
    if (this.#watched === bundleId) [this.#watched, this.#crashed] = [undefined, bundleId];
    return this.#crashed === bundleId ? "crashed" : state;
  }
}
