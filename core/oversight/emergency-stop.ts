import type { Deadline } from "../deadline.ts";
import { AtlError } from "../errors.ts";
import type { Events } from "../events.ts";

function stopError(): AtlError {
  return new AtlError(
    "stopped",
    "An emergency stop ended the command.",
    "Send `resume` when it is safe to go on.",
  );
}

/** Aborts running and queued commands on both ports, and refuses new ones until `resume`. */
export class EmergencyStop {
  stopped = false;
  /** How many stops there have been. */
  count = 0;
  readonly #running = new Set<Deadline>();

  constructor(private readonly events: Events) {}

  /** Runs a command's work so that a stop reaches it, even one that came while it waited for start-up. */
  async guard<T>(deadline: Deadline, countAtArrival: number, work: () => Promise<T>): Promise<T> {
    if (this.stopped || this.count !== countAtArrival) throw stopError();
    this.#running.add(deadline);
    try {
      return await work();
    } finally {
      this.#running.delete(deadline);
    }
  }

  /** Gives the number of commands aborted. */
  engage(): number {
    this.stopped = true;
    this.count += 1;
    const aborted = this.#running.size;
    for (const deadline of this.#running) deadline.abort(stopError());
    this.events.emit("stop", { stopped: true });
    return aborted;
  }

  resume(): void {
    this.stopped = false;
    this.events.emit("stop", { stopped: false });
  }
}
