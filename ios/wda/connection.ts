import type { Deadline } from "../../core/deadline.ts";
import { hasCode } from "../../core/errors.ts";
import { maxTreeDepth } from "../../native-server/device.ts";
import { Line, type LineOptions } from "./line.ts";
import { explainRefusal } from "./refusals.ts";
import { Refusal, type Transport, type WdaRequest } from "./transport.ts";

const settings = {
  // ATL watches the screen itself; some apps never go idle.
  waitForIdleTimeout: 0,
  animationCoolOffTimeout: 0,
  // Seconds. Without it, a frozen app blocks the runner for good.
  accessibilityDeadline: 1,
  snapshotMaxDepth: maxTreeDepth,
  // Capture as PNG, which is what is sent, so that nothing is converted.
  screenshotQuality: 0,
};

/** An app that is busy for less than this is waited for, and not called frozen. */
const frozenAfterMs = 5000;
const frozenRetryMs = 250;
const frozenCheckMs = settings.accessibilityDeadline * 1000 + 2 * frozenRetryMs;

/** One session with WebDriverAgent, made on demand and made again when it is lost. */
export class Connection {
  readonly #line: Line;
  #session?: Promise<void>;
  #configured = false;

  constructor(
    private readonly transport: Transport,
    options: LineOptions,
  ) {
    this.#line = new Line(transport, options);
  }

  /** For requests that change nothing, and so may be asked again. */
  async read(request: WdaRequest, deadline: Deadline): Promise<unknown> {
    const frozenAt = performance.now() + frozenAfterMs;
    let reconnected = false;
    for (;;) {
      try {
        return await this.#request(request, "read", deadline);
      } catch (error) {
        const patient = performance.now() < frozenAt && deadline.remainingMs > frozenCheckMs;
        if (hasCode(error, "app_frozen") && patient) await deadline.pause(frozenRetryMs);
        else if (hasCode(error, "session_lost", "device_lost") && !reconnected) reconnected = true;
        else throw error;
      }
    }
  }

  /** Sent once, whatever comes of it. */
  input(path: string, body: Record<string, unknown>, deadline: Deadline): Promise<unknown> {
    return this.#request({ method: "POST", path, body }, "input", deadline);
  }

  reset(): void {
    this.#dropSession();
    this.#line.forget();
    this.transport.disconnect();
  }

  async #request(request: WdaRequest, kind: "read" | "input", deadline: Deadline): Promise<unknown> {
    const { mayHaveActed } = deadline;
    try {
      await this.transport.ready?.(deadline);
      await this.#line.clear(deadline);
      if (!this.#configured) await this.#connect(deadline);
      if (kind === "input") deadline.acting();
      else deadline.check();
      return await this.#line.answer(this.transport.send(request), kind, deadline);
    } catch (cause) {
      const error = cause instanceof Refusal ? explainRefusal(cause) : cause;
      if (hasCode(error, "session_lost", "no_device", "device_lost")) this.#dropSession();
      // These two are certain not to have reached the screen.
      if (hasCode(error, "session_lost", "no_device")) deadline.mayHaveActed = mayHaveActed;
      throw error;
    }
  }

  async #connect(deadline: Deadline): Promise<void> {
    deadline.check();
    this.#session ??= this.transport.openSession().catch((error: unknown) => {
      this.#dropSession();
      throw error;
    });
    await this.#line.answer(this.#session, "read", deadline);
    deadline.check();
    const configured = this.transport.send({ method: "POST", path: "/appium/settings", body: { settings } });
    await this.#line.answer(configured, "read", deadline);
    this.#configured = true;
  }

  #dropSession(): void {
    this.#session = undefined;
    this.#configured = false;
  }
}
