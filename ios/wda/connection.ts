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
  // A session that Appium started with an app would otherwise show that app, and not the prompt over it.
  respectSystemAlerts: true,
  snapshotMaxDepth: maxTreeDepth,
  // Capture as PNG, which is what is sent, so that nothing is converted.
  screenshotQuality: 0,
  // The box comes from the snapshot that found the element. Asked for by itself, it costs another.
  shouldUseCompactResponses: false,
  elementResponseAttributes: "rect",
};

/** How long the runner waits for an app to be idle. With no limit, a frozen app blocks it for good. */
const frozenAfterSeconds = 5;

/** One session with WebDriverAgent, made on demand and made again when it is lost. */
export class Connection {
  readonly #line: Line;
  #session?: Promise<void>;
  #configured = false;
  #guarded = true;

  constructor(
    private readonly transport: Transport,
    options: LineOptions,
  ) {
    this.#line = new Line(transport, options);
  }

  /** For requests that change nothing, and so may be asked again. */
  async read(request: WdaRequest, deadline: Deadline): Promise<unknown> {
    try {
      return await this.#request(request, "read", deadline);
    } catch (error) {
      if (!hasCode(error, "session_lost", "device_lost")) throw error;
      return this.#request(request, "read", deadline);
    }
  }

  /** Sent once, whatever comes of it. */
  input(path: string, body: Record<string, unknown>, deadline: Deadline): Promise<unknown> {
    return this.#request({ method: "POST", path, body }, "input", deadline);
  }

  /** Takes effect with the next request. A new session is guarded. */
  guardAgainstFreeze(guarded: boolean): void {
    if (guarded !== this.#guarded) this.#configured = false;
    this.#guarded = guarded;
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
    const body = { settings: { ...settings, accessibilityDeadline: this.#guarded ? frozenAfterSeconds : 0 } };
    const configured = this.transport.send({ method: "POST", path: "/appium/settings", body });
    await this.#line.answer(configured, "read", deadline);
    this.#configured = true;
  }

  #dropSession(): void {
    this.#session = undefined;
    this.#guarded = true;
    this.#configured = false;
  }
}
