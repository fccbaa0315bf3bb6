import { randomBytes } from "node:crypto";
import { resultOf } from "../core/failure.ts";
import type { PortName } from "../core/envelope.ts";
import { ignoring } from "../core/errors.ts";
import type { Device, DeviceSource, Params, Send } from "./device.ts";

/** A new simulator has to boot. */
const openingSeconds = 600;
const closingSeconds = 120;
const sessionPrefix = "run-";

/** These concern other sessions or callers, so one who has a lease may not use them. */
export const serverWideMethods: ReadonlySet<string> = new Set([
  "createSession",
  "switchSession",
  "closeSession",
  "listSessions",
  "emergencyStop",
  "resume",
  "lock",
  "unlock",
]);

export function isLeasedSession(name: unknown): boolean {
  return typeof name === "string" && name.startsWith(sessionPrefix);
}

/** The use of one new ephemeral session, and of the native port's device where it has only one. */
export class Lease {
  readonly #session = sessionPrefix + randomBytes(6).toString("hex");
  /** On a device that outlasts the lease. */
  readonly #openedApps = new Set<unknown>();
  #opened = false;
  #giveBackFixedDevice: (() => void) | undefined;

  constructor(private readonly send: Send) {}

  async open(
    ports: ReadonlySet<PortName>,
    borrowFixedDevice: () => Promise<() => void>,
    signal: AbortSignal,
  ): Promise<void> {
    const session = this.#session;
    const probe = ports.has("native")
      ? await this.send("native", "appState", { session }, signal)
      : undefined;
    const fixed = probe?.success === false && probe.code === "unsupported";
    if (fixed) this.#giveBackFixedDevice = await borrowFixedDevice();
    signal.throwIfAborted();
    if (fixed && !ports.has("browser")) return;
    // This takes no signal: a session that was half made when the caller left could not be closed.
    resultOf(
      await this.send("browser", "createSession", {
        name: session,
        ephemeral: true,
        timeout: openingSeconds,
      }),
    );
    this.#opened = true;
  }

  /** The parameters that aim a command at this lease's device. */
  aim(on: PortName, method: string, params: Params): Params {
    if (on === "browser" || !this.#giveBackFixedDevice) return { ...params, session: this.#session };
    if (method !== "openApp" || this.#openedApps.has(params.bundleId)) return params;
    // On a device that others have used, the nearest to a clean start is an app that starts afresh.
    this.#openedApps.add(params.bundleId);
    return { relaunch: true, ...params };
  }

  async release(): Promise<void> {
    for (const bundleId of this.#openedApps) await this.send("native", "closeApp", { bundleId });
    this.#giveBackFixedDevice?.();
    if (!this.#opened) return;
    const closed = this.send("browser", "closeSession", { name: this.#session, timeout: closingSeconds });
    await closed.then(resultOf).catch(ignoring("not_found"));
  }
}

/** Hands out clean devices of one ATL, and never touches the sessions that it has already. */
export class CleanDevices implements DeviceSource {
  readonly replaceable = false;
  #fixedDeviceFree = Promise.resolve();

  constructor(private readonly send: Send) {}

  async lease(ports: ReadonlySet<PortName>, signal: AbortSignal): Promise<Lease> {
    const lease = new Lease(this.send);
    try {
      await lease.open(ports, () => this.#borrowFixedDevice(), signal);
      return lease;
    } catch (error) {
      await lease.release();
      throw error;
    }
  }

  async acquire(ports: ReadonlySet<PortName>, signal: AbortSignal): Promise<Device> {
    const lease = await this.lease(ports, signal);
    return {
      send: (on, method, params, stop) => this.send(on, method, lease.aim(on, method, params), stop),
      release: () => lease.release(),
    };
  }

  /** Waits for earlier borrowers, and gives the function that lets the next one in. */
  #borrowFixedDevice(): Promise<() => void> {
    return new Promise((lend) => {
      this.#fixedDeviceFree = this.#fixedDeviceFree.then(() => new Promise((giveBack) => lend(giveBack)));
    });
  }
}
