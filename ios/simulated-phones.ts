import type { Deadline } from "../core/deadline.ts";
import { AtlError } from "../core/errors.ts";
import type { NativeBackend } from "../native-server/device.ts";
import { runStep, withFix, type Log } from "./mac/start-up.ts";
import type { Phones } from "./phone.ts";
import { Seat } from "./seat.ts";
import type { SimulatedPhone } from "./simulated-phone.ts";
import { leaseChosen, newestModel } from "./simulator/choice.ts";
import { leaseNew, sweepAbandoned } from "./simulator/lease.ts";
import { titleOf } from "./simulator/list.ts";

/** The simulators that ATL drives: the chosen one, and one of its own for each named session. */
export class SimulatedPhones implements Phones {
  readonly #first: Seat;
  readonly #seats = new Map<string, Seat>();
  readonly #closing = new Set<Promise<void>>();
  readonly #booted: Promise<SimulatedPhone | undefined>;

  constructor(
    private readonly home: string,
    private readonly log: Log,
    device: string | undefined,
  ) {
    this.#first = new Seat({
      home,
      log,
      showWindow: !process.env.CI,
      lease: (xcode, deadline) => leaseChosen(device, xcode, deadline),
    });
    this.#seats.set("default", this.#first);
    this.#booted = this.#first.open().catch(() => undefined);
    void this.#booted.then((phone) => phone && this.#sweep());
  }

  async started(): Promise<void> {
    await this.#booted;
  }

  status(): ReturnType<Phones["status"]> {
    const { lease, phone, detail } = this.#first;
    return { device: lease ? titleOf(lease.simulator) : null, ready: !!phone, ...(!phone && { detail }) };
  }

  async open(session: string, deadline: Deadline): Promise<SimulatedPhone> {
    const seat = this.#seats.get(session) ?? this.#newSeat(session);
    this.#seats.set(session, seat);
    return seat.phone ?? deadline.excluding(seat.open());
  }

  #newSeat(session: string): Seat {
    return new Seat({
      home: this.home,
      log: (line) => this.log(`Session ${session}: ${line}`),
      showWindow: false,
      lease: async (xcode, leasing) =>
        leaseNew(this.#first.lease?.simulator ?? (await newestModel(xcode, leasing)), session),
    });
  }

  async release(session: string): Promise<void> {
    if (session !== "default") await this.#close(session);
  }

  /** The same phones, for the native port. Its start-up includes the runner's. */
  nativeBackend(): NativeBackend {
    const started = this.#booted.then((phone) => phone?.keeper.start()).catch(() => {});
    return {
      started: () => started,
      status: () => {
        const { phone } = this.#first;
        const waiting = phone && !phone.runnerReady && { ready: false, detail: phone.keeper.detail };
        return Promise.resolve({ backend: "ios", ...this.status(), ...waiting });
      },
      device: async (session = "default", deadline) => {
        if (this.#seats.has(session)) return (await this.open(session, deadline)).native;
        throw new AtlError(
          "not_found",
          `There is no session ${JSON.stringify(session)}.`,
          "Make it with `createSession` on the browser port.",
        );
      },
      close: async () => {
        await Promise.all([...this.#closing, ...[...this.#seats.keys()].map((name) => this.#close(name))]);
      },
    };
  }

  async #close(session: string): Promise<void> {
    const closing = this.#seats.get(session)?.close();
    if (!closing) return;
    if (session !== "default") this.#seats.delete(session);
    this.#closing.add(closing);
    await closing;
    this.#closing.delete(closing);
  }

  async #sweep(): Promise<void> {
    const step = { title: "Deleting abandoned simulators", seconds: 120, hint: "`atl devices` lists them." };
    await runStep(step, sweepAbandoned).then(
      (names) => names.forEach((name) => this.log(`Deleted ${name}, which an earlier ATL left behind.`)),
      (error: unknown) => this.log(withFix(error)),
    );
  }
}
