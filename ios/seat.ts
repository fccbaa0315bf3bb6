import type { Deadline } from "../core/deadline.ts";
import { AtlError } from "../core/errors.ts";
import { askXcode, runStep, withFix, type Log } from "./mac/start-up.ts";
import { findXcode, showSimulators, type Xcode } from "./mac/xcode.ts";
import { RunnerBuild } from "./runner/build.ts";
import { SimulatedPhone } from "./simulated-phone.ts";
import { boot, bootHint } from "./simulator/boot.ts";
import type { Lease } from "./simulator/lease.ts";
import { findSimulator, titleOf } from "./simulator/list.ts";

/** A first boot on a shared CI machine takes minutes. */
const bootSeconds = 420;

export interface SeatOptions {
  home: string;
  log: Log;
  showWindow: boolean;
  lease(xcode: Xcode, deadline: Deadline): Promise<Lease>;
}

/** One session's simulator. Whenever it is asked for and not running, it is booted. */
export class Seat {
  lease: Lease | undefined;
  phone: SimulatedPhone | undefined;
  /** What it is doing, or why it failed, while there is no phone. */
  detail = "Looking for a simulator.";
  #starting: Promise<SimulatedPhone> | undefined;
  #closingPhone: Promise<void> | undefined;
  readonly #life = new AbortController();

  constructor(private readonly options: SeatOptions) {}

  async open(): Promise<SimulatedPhone> {
    return this.phone ?? (this.#starting ??= this.#start().finally(() => (this.#starting = undefined)));
  }

  /** Never rejects. */
  async close(): Promise<void> {
    this.#life.abort(new AtlError("device_lost", "The session was closed.", "Use another session."));
    await Promise.allSettled([this.#starting, this.#closingPhone]);
    await this.phone?.close();
    await this.lease?.release().catch((error: unknown) => this.options.log(withFix(error)));
  }

  async #start(): Promise<SimulatedPhone> {
    const { signal } = this.#life;
    try {
      await this.#closingPhone;
      const xcode = await askXcode(findXcode, signal);
      const { simulator } = await askXcode((deadline) => this.#leased(xcode, deadline), signal);
      const title = `Booting ${titleOf(simulator)}`;
      this.#report(simulator.state === "Booted" ? `Using ${titleOf(simulator)}.` : `${title}.`);
      await runStep({ title, seconds: bootSeconds, hint: bootHint(simulator), signal }, async (deadline) => {
        await boot(simulator, deadline);
        // Opened any sooner, the app would boot whichever simulator it showed last.
        await this.#showWindow(xcode, deadline);
      });
      signal.throwIfAborted();
      const phone = new SimulatedPhone(
        simulator,
        new RunnerBuild(this.options.home, xcode),
        this.options.log,
      );
      phone.once("gone", (reason) => {
        this.phone = undefined;
        this.#closingPhone = phone.close();
        this.#report(`${reason} The next command boots it again.`);
      });
      return (this.phone = phone);
    } catch (error) {
      if (!signal.aborted) this.#report(withFix(error));
      throw error;
    }
  }

  /** The same simulator as before, with its data, unless that was deleted. */
  async #leased(xcode: Xcode, deadline: Deadline): Promise<Lease> {
    const simulator = this.lease && (await findSimulator(this.lease.simulator.udid, deadline));
    if (this.lease && simulator) return { ...this.lease, simulator };
    await this.lease?.release().catch(() => {});
    this.lease = undefined;
    return (this.lease = await this.options.lease(xcode, deadline));
  }

  async #showWindow(xcode: Xcode, deadline: Deadline): Promise<void> {
    if (!this.options.showWindow) return;
    await showSimulators(xcode, deadline).catch((error: unknown) =>
      this.options.log(`The simulator runs without a window. ${withFix(error)}`),
    );
  }

  #report(line: string): void {
    this.detail = line;
    this.options.log(line);
  }
}
