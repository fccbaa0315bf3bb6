import { join } from "node:path";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { runStep, withFix, type Log } from "../mac/start-up.ts";
import type { DeviceTools } from "../simulator/device-tools.ts";
import type { RunnerBuild } from "./build.ts";
import { launchRunner, type RunnerProcess } from "./launch.ts";

/** A simulator that has just booted is busy for minutes on a small machine. */
const launchSeconds = 300;
/** Commands that come this soon after a failed start get its error, and do not each set off another. */
const retryAfterMs = 2000;
/** A runner that ends sooner is started again only on demand, so that a crash loop cannot spin. */
const steadyAfterMs = 10_000;
const replyMarginMs = 100;

export interface KeeperOptions {
  build: RunnerBuild;
  tools: DeviceTools;
  log: Log;
  /** Aborts, with the error for any later request, when the phone is gone or closed. */
  signal: AbortSignal;
  /** A new process is ready. */
  onStart(runner: RunnerProcess): void;
}

/** Keeps one simulator's runner alive. */
export class RunnerKeeper {
  /** The process that answers now. */
  current: RunnerProcess | undefined;
  /** What it is doing, or why it failed, while there is none. */
  detail = "Starting the XCTest runner.";
  #starting: Promise<void> | undefined;
  #stopping: Promise<unknown> = Promise.resolve();
  #failure: { error: unknown; at: number } | undefined;
  #startedAt: number | undefined;

  constructor(private readonly options: KeeperOptions) {}

  /** Resolves when a runner answers, starting one if need be. */
  async start(): Promise<void> {
    this.options.signal.throwIfAborted();
    if (this.current) return;
    if (this.#failure && performance.now() - this.#failure.at < retryAfterMs) throw this.#failure.error;
    await (this.#starting ??= this.#launch().finally(() => (this.#starting = undefined)));
  }

  /** The first start, with its build, does not count against a command's time. A restart does. */
  async ready(deadline: Deadline): Promise<void> {
    if (this.current) return;
    if (this.#startedAt === undefined) return deadline.excluding(this.start());
    const started = this.start().then(() => true);
    if (await deadline.atMost(Math.max(0, deadline.remainingMs - replyMarginMs), started)) return;
    throw new AtlError(
      "no_device",
      "The XCTest runner is starting again.",
      "Send the command again shortly.",
    );
  }

  /** Does nothing if that process has already been replaced. */
  replace(runner: RunnerProcess | undefined, reason: string): void {
    if (!runner || runner !== this.current) return;
    this.current = undefined;
    this.#stopping = runner.stop();
    this.#report(`The XCTest runner ${reason}.`);
    if (performance.now() - (this.#startedAt ?? 0) > steadyAfterMs) this.start().catch(() => {});
  }

  /** Call once the signal has aborted. */
  async close(): Promise<void> {
    const running = this.current;
    this.current = undefined;
    await Promise.allSettled([running?.stop(), this.#starting, this.#stopping]);
  }

  async #launch(): Promise<void> {
    const { build, tools, signal } = this.options;
    const { udid } = tools.simulator;
    const logFile = join(build.folder, `start-${udid}.log`);
    const step = {
      title: "Starting the XCTest runner",
      seconds: launchSeconds,
      hint: `See ${logFile}.`,
      signal,
    };
    try {
      const xctestrun = await build.ensure((line) => this.#report(line), signal);
      await this.#stopping;
      const runner = await runStep(step, async (deadline) => {
        // xcodebuild would boot a simulator that was shut down, behind the back of Safari's side.
        await tools.checkRunning(deadline);
        this.#report("Starting the XCTest runner.");
        return launchRunner({ udid, xctestrun, logFile }, deadline).catch(async (error: unknown) => {
          await tools.checkRunning(deadline);
          throw error;
        });
      });
      if (signal.aborted) await runner.stop();
      signal.throwIfAborted();
      this.#adopt(runner);
    } catch (error) {
      this.#failure = { error, at: performance.now() };
      if (!signal.aborted) this.#report(withFix(error));
      throw error;
    }
  }

  #adopt(runner: RunnerProcess): void {
    this.current = runner;
    this.#startedAt = performance.now();
    this.options.onStart(runner);
    this.options.log("The XCTest runner is ready.");
    void runner.ended.then(() => this.replace(runner, "stopped"));
  }

  #report(line: string): void {
    this.detail = line;
    this.options.log(line);
  }
}
