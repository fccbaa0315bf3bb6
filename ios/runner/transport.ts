import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode } from "../../core/errors.ts";
import { HttpTransport } from "../wda/http-transport.ts";
import type { Transport, WdaRequest } from "../wda/transport.ts";
import type { RunnerKeeper } from "./keeper.ts";

/** The way to a runner that ATL keeps: it waits for one, and a failed connection brings a new one. */
export class KeptTransport implements Transport {
  readonly #http = new HttpTransport("");

  constructor(
    private readonly keeper: RunnerKeeper,
    /** Fails if the simulator is no longer running. */
    private readonly checkSimulator: () => Promise<void>,
  ) {}

  set url(url: string) {
    this.#http.url = url;
  }

  ready(deadline: Deadline): Promise<void> {
    return this.keeper.ready(deadline);
  }

  openSession(): Promise<void> {
    return this.#watched(this.#http.openSession());
  }

  send(request: WdaRequest): Promise<unknown> {
    return this.#watched(this.#http.send(request));
  }

  disconnect(): void {
    this.#http.disconnect();
  }

  async #watched<T>(exchange: Promise<T>): Promise<T> {
    const runner = this.keeper.current;
    try {
      return await exchange;
    } catch (error) {
      if (!hasCode(error, "no_device", "device_lost")) throw error;
      if (runner && runner === this.keeper.current && (await this.#http.isUp())) throw error;
      await this.checkSimulator();
      // xcodebuild can take long to notice that its runner has died.
      this.keeper.replace(runner, "stopped");
      const neverArrived = error.code === "no_device";
      throw new AtlError(
        neverArrived ? "session_lost" : "device_lost",
        `The XCTest runner stopped ${neverArrived ? "before" : "during"} the command.`,
        "ATL starts it again, and apps keep their state. Look at the screen with `observe`.",
      );
    }
  }
}
