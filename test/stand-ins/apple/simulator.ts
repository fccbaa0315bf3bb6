import { randomUUID } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { createPhone, type TestPhone, type TestWda } from "../wda/index.ts";

export interface Hardware {
  folder: string;
  timing?: Parameters<typeof createPhone>[0];
  /** Runs at each boot, to add Safari and its webinspectord. What it gives is stopped at shutdown. */
  onBoot?(phone: TestPhone, inspectorSocket: string): Promise<{ stop(): unknown } | void>;
}

export interface SimulatorSpec {
  name: string;
  /** Such as `iPhone-17`. */
  model: string;
  /** Such as `26.2`. */
  ios: string;
  booted?: boolean;
}

export interface LogLine {
  process: string;
  message: string;
  level?: "Debug" | "Info" | "Default" | "Error" | "Fault";
  secondsAgo?: number;
}

/** One simulator. Each boot gives a new phone; what simctl set is kept. */
export class Simulator {
  readonly udid = randomUUID().toUpperCase();
  state = "Shutdown";
  phone!: TestPhone;
  inspectorSocket = "";
  /** The XCTest runner, which is the simulator's child and so outlives xcodebuild. */
  runner: { wda: TestWda; videoPort: number; stop(): Promise<void>; onEnd?: () => void } | undefined;
  readonly ui: Record<string, string> = {
    appearance: "light",
    content_size: "large",
    increase_contrast: "disabled",
  };
  statusBar: Record<string, string> = {};
  location: string | undefined;
  /** By bundle id, then by service. */
  readonly permissions: Record<string, Record<string, string>> = {};
  readonly pushes: { bundleId: string; payload: any }[] = [];
  readonly keychain = new Set<string>();
  readonly media: string[] = [];
  readonly log: LogLine[] = [];
  recording = false;
  #addition: { stop(): unknown } | void = undefined;
  #booting: Promise<void> | undefined;

  constructor(
    readonly spec: SimulatorSpec,
    private readonly hardware: Hardware,
  ) {}

  get wda() {
    return this.runner?.wda;
  }

  bundleFolder(bundleId: string) {
    return join(this.hardware.folder, this.udid, bundleId, "App.app");
  }

  boot() {
    return (this.#booting ??= this.#boot());
  }

  async shutDown() {
    if (!this.#booting) return;
    await this.#booting;
    this.state = "Shutting Down";
    await Promise.all([this.endRunner(), this.#addition?.stop()]);
    this.#booting = undefined;
    this.state = "Shutdown";
  }

  /** After a crash, xcodebuild carries on for a long time as if nothing had happened. */
  async endRunner({ crash = false } = {}) {
    const { runner } = this;
    this.runner = undefined;
    await runner?.stop();
    if (!crash) runner?.onEnd?.();
  }

  async #boot() {
    this.state = "Booting";
    this.phone = createPhone(this.hardware.timing);
    // A short name: a socket's whole path must fit in 104 bytes.
    this.inspectorSocket = join(await mkdtemp(join(this.hardware.folder, "d")), "inspector");
    this.#addition = await this.hardware.onBoot?.(this.phone, this.inspectorSocket);
    this.state = "Booted";
  }
}
