import type { Deadline } from "../deadline.ts";
import { AtlError } from "../errors.ts";
import type { Events } from "../events.ts";

/** Aborts running and queued commands on both ports, and refuses new ones until `resume`. */
export class EmergencyStop {
  readonly #running = new Set<Deadline>();
  #reason: AtlError | undefined;

  constructor(private readonly events: Events) {}

  get stopped(): boolean {
    return this.#reason !== undefined;
  }

  /** Runs a command's work so that a stop reaches it. */
  async guard<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (this.#reason) throw this.#reason;
    this.#running.add(deadline);
    try {
      return await work();
    } finally {
      this.#running.delete(deadline);
    }
  }

  /** Gives the number of commands aborted. */
  engage(): number {
    this.#reason = new AtlError(
      "stopped",
      "An emergency stop is in force.",
      "Send `resume` when it is safe to go on.",
    );
    const aborted = this.#running.size;
    for (const deadline of this.#running) deadline.abort(this.#reason);
    this.events.emit("stop", { stopped: true });
    return aborted;
  }

  resume(): void {
    this.#reason = undefined;
    this.events.emit("stop", { stopped: false });
  }
}
