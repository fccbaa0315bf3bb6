import { Exit } from "./calls.ts";
import { Simulator, type Hardware, type SimulatorSpec } from "./simulator.ts";

const runtimePrefix = "com.apple.CoreSimulator.SimRuntime.";
const typePrefix = "com.apple.CoreSimulator.SimDeviceType.";
const models = ["iPhone-17-Pro", "iPhone-17", "iPhone-16", "iPhone-SE-3rd-generation", "iPad-A16"];

const runtimeId = (ios: string) => `${runtimePrefix}iOS-${ios.replaceAll(".", "-")}`;

export function simctlFailure(domain: string, code: number, message: string) {
  const lead = `An error was encountered processing the command (domain=${domain}, code=${code}):`;
  return new Exit(code & 255, `${lead}\n${message}`);
}

export function wrongState(action: string, { state }: Simulator) {
  return simctlFailure(
    "com.apple.CoreSimulator.SimError",
    405,
    `Unable to ${action} in current state: ${state}`,
  );
}

/** CoreSimulator's runtimes and simulators, and the simctl subcommands that manage them. */
export class DeviceSet {
  readonly simulators: Simulator[] = [];

  constructor(
    readonly runtimes: string[],
    private readonly hardware: Hardware,
  ) {}

  add(spec: SimulatorSpec) {
    const simulator = new Simulator(spec, this.hardware);
    this.simulators.push(simulator);
    return simulator;
  }

  find(udid: string | undefined) {
    const found = this.simulators.find((simulator) => simulator.udid === udid);
    if (!found) throw new Exit(148, `Invalid device: ${udid}`);
    return found;
  }

  readonly subcommands: Record<string, (...args: string[]) => string | Promise<string | void>> = {
    list: (kind) => JSON.stringify(kind === "runtimes" ? this.#runtimeList() : this.#deviceList()),
    create: (name, type, runtime) => {
      const ios = this.runtimes.find((version) => runtimeId(version) === runtime);
      const model = models.find((candidate) => typePrefix + candidate === type);
      if (!ios || !model)
        throw new Exit(161, ios ? `Invalid device type: ${type}` : `Invalid runtime: ${runtime}`);
      return `${this.add({ name, model, ios }).udid}\n`;
    },
    bootstatus: async (udid, flag) => {
      const simulator = this.find(udid);
      if (flag !== "-b" && simulator.state === "Shutdown") await new Promise(() => {});
      await simulator.boot();
      return `Monitoring boot status for ${simulator.spec.name} (${udid}).\nFinished\n`;
    },
    shutdown: (udid) => {
      const simulator = this.find(udid);
      if (simulator.state === "Shutdown") throw wrongState("shutdown device", simulator);
      return simulator.shutDown();
    },
    delete: async (udid) => {
      await this.find(udid).shutDown();
      this.simulators.splice(this.simulators.indexOf(this.find(udid)), 1);
    },
  };

  #runtimeList() {
    const runtimes = this.runtimes.map((version) => ({
      identifier: runtimeId(version),
      name: `iOS ${version}`,
      version,
      isAvailable: true,
      supportedDeviceTypes: models.map((model) => ({ identifier: typePrefix + model })),
    }));
    return { runtimes };
  }

  /** A simulator whose runtime was removed is still listed. */
  #deviceList() {
    const watch = { udid: "WATCH", name: "Apple Watch Ultra 3", state: "Booted", isAvailable: true };
    const devices: Record<string, object[]> = { [`${runtimePrefix}watchOS-26-2`]: [watch] };
    for (const { udid, state, spec } of this.simulators) {
      (devices[runtimeId(spec.ios)] ??= []).push({
        udid,
        name: spec.name,
        state,
        isAvailable: this.runtimes.includes(spec.ios),
        deviceTypeIdentifier: typePrefix + spec.model,
      });
    }
    return { devices };
  }
}
