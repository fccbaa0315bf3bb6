import type { Deadline } from "../core/deadline.ts";
import { AtlError, messageOf } from "../core/errors.ts";
import { shorten, tidy } from "../core/screen/text.ts";
import { webDriverAddress } from "../core/urls.ts";
import { Refusal, type Transport, type WdaRequest } from "../ios/wda/transport.ts";
import type { Capabilities } from "./capabilities.ts";
import { Credentials } from "./credentials.ts";
import { sendThrough, type Driver } from "./routes.ts";

/** A new session may wait in a cloud's queue, and then for a build of the runner. */
const requestLimitMs = 20 * 60_000;
const closingMs = 15_000;
/** Servers end a session that is idle for a minute or so. That frees the device if ATL is killed. */
const keepAliveMs = 15_000;

const errorPrefix =
  /^(?:An unknown server-side error occurred while processing the command\. )?Original error: /;

/** Carries the runner's requests through one Appium session, and starts another when that is lost. */
export class AppiumTransport implements Transport {
  /** Why there is no session. */
  detail: string | undefined;
  readonly #credentials: Credentials;
  readonly #closed = new AbortController();
  #driver: Driver | undefined;
  /** The server may still hold the device for it. */
  #lost: Driver | undefined;
  #opening: Promise<Driver> | undefined;

  constructor(
    private readonly url: URL,
    private readonly capabilities: Capabilities,
    private readonly log: (line: string) => void,
  ) {
    this.#credentials = new Credentials(url, capabilities);
  }

  get connected(): boolean {
    return this.#driver !== undefined;
  }

  async ready(deadline: Deadline): Promise<void> {
    if (!this.#driver) await deadline.excluding(this.openSession());
  }

  async openSession(): Promise<void> {
    if (!this.#driver) await (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)));
  }

  async send(request: WdaRequest): Promise<unknown> {
    const driver = this.#driver;
    if (!driver) throw new Refusal("invalid session id", "");
    try {
      return await sendThrough(driver, request);
    } catch (error) {
      throw this.#explain(error, driver);
    }
  }

  disconnect(): void {
    this.#closed.abort();
  }

  /** Gives the device back. */
  async close(): Promise<void> {
    this.disconnect();
    const driver = this.#driver ?? this.#lost;
    this.#driver = undefined;
    await driver
      ?.deleteSession()
      .catch((error: unknown) => this.log(`Appium did not end its session: ${this.#wordsOf(error)}`));
  }

  async #open(): Promise<Driver> {
    const { origin } = this.url;
    this.detail = `Waiting for a session from the Appium server at ${origin}.`;
    await this.#lost?.deleteSession().catch(() => {});
    this.#lost = undefined;
    try {
      const driver = (this.#driver = await this.#connect());
      this.detail = undefined;
      this.#keepAlive(driver);
      return driver;
    } catch (error) {
      this.detail = `The Appium server at ${origin} gave no session: ${this.#wordsOf(error)}`;
      throw new AtlError(
        "no_device",
        this.detail,
        "Check the server and the capabilities. The next command tries again.",
      );
    }
  }

  async #connect(): Promise<Driver> {
    const { remote } = await import("webdriverio");
    return remote({
      ...webDriverAddress(this.url),
      queryParams: Object.fromEntries(this.url.searchParams),
      headers: this.#credentials.headers,
      capabilities: structuredClone(this.capabilities),
      logLevel: "silent",
      // webdriverio would otherwise send a failed tap again.
      connectionRetryCount: 0,
      connectionRetryTimeout: requestLimitMs,
      transformRequest: (request) => {
        const headers = new Headers(request.headers);
        // Keeps typed text out of Appium's own log.
        if (typeof request.body === "string" && request.body.startsWith('{"text":'))
          headers.set("x-appium-is-sensitive", "true");
        return {
          ...request,
          headers,
          signal: request.method === "DELETE" ? AbortSignal.timeout(closingMs) : this.#closed.signal,
        };
      },
      transformResponse(response) {
        const { error, message } =
          (response.body as { value?: { error?: unknown; message?: unknown } } | undefined)?.value ?? {};
        if (typeof error === "string") throw new Refusal(error, String(message));
        return response;
      },
    });
  }

  #keepAlive(driver: Driver): void {
    const ping = async (): Promise<void> => {
      if (this.#driver !== driver) return;
      await driver.getTimeouts().catch((error: unknown) => this.#explain(error, driver));
      this.#keepAlive(driver);
    };
    const idleLimitMs = Number(this.capabilities["appium:newCommandTimeout"]) * 1000 || Infinity;
    setTimeout(() => void ping(), Math.min(keepAliveMs, idleLimitMs / 3)).unref();
  }

  #wordsOf(error: unknown): string {
    return shorten(tidy(this.#credentials.hideIn(messageOf(error))).replace(errorPrefix, ""), 500);
  }

  #explain(error: unknown, driver: Driver): Error {
    if (error instanceof AtlError) return error;
    const words = this.#wordsOf(error);
    const runnerGone = words.includes("Could not proxy command");
    const sessionGone = error instanceof Refusal && error.error === "invalid session id";
    if ((runnerGone || sessionGone) && this.#driver === driver) {
      [this.#driver, this.#lost] = [undefined, driver];
      this.detail = "The Appium session was lost. The next command starts another.";
      this.log(this.detail);
    }
    if (error instanceof Refusal && !runnerGone) return new Refusal(error.error, words);
    return new AtlError(
      (error as NodeJS.ErrnoException).code === "ECONNREFUSED" ? "no_device" : "device_lost",
      `The request through the Appium server at ${this.url.origin} got no answer: ${words}`,
      "Look at the screen with `observe`; ATL connects again with the next command.",
    );
  }
}
