import { EventEmitter } from "node:events";
import { AtlError } from "../core/errors.ts";
import { Queue } from "../core/queue.ts";
import type { NativeDevice } from "../native-server/device.ts";
import { runStep, type Log } from "./mac/start-up.ts";
import type { Phone, PhoneEvents } from "./phone.ts";
import type { RunnerBuild } from "./runner/build.ts";
import { RunnerKeeper } from "./runner/keeper.ts";
import { KeptTransport } from "./runner/transport.ts";
import { Control } from "./simulator/control.ts";
import { DeviceTools } from "./simulator/device-tools.ts";
import { titleOf, type Simulator } from "./simulator/list.ts";
import { WdaClient } from "./wda/client.ts";

/** One boot of a simulator, with the runner that ATL keeps in it. */
export class SimulatedPhone extends EventEmitter<PhoneEvents> implements Phone {
  readonly name: string;
  readonly queue = new Queue();
  readonly wda: WdaClient;
  readonly simulator: Control;
  readonly keeper: RunnerKeeper;
  readonly native: NativeDevice;
  readonly #life = new AbortController();

  constructor(simulator: Simulator, build: RunnerBuild, log: Log) {
    super();
    this.name = titleOf(simulator);
    const { signal } = this.#life;
    const tools = new DeviceTools(simulator, (reason) => this.#lose(reason));
    this.simulator = new Control(tools);
    this.keeper = new RunnerKeeper({
      build,
      tools,
      log,
      signal,
      onStart: ({ url }) => {
        transport.url = url;
        this.wda.reset();
      },
    });
    const check = {
      title: "Asking for the simulator's state",
      seconds: 10,
      hint: "Run `atl doctor`.",
      signal,
    };
    const transport = new KeptTransport(this.keeper, () =>
      runStep(check, (deadline) => tools.checkRunning(deadline)),
    );
    this.wda = new WdaClient(transport, {
      onStuck: () => this.keeper.replace(this.keeper.current, "is stuck on a request"),
    });
    this.native = { queue: this.queue, runner: this.wda, simulator: this.simulator };
    // A failure is logged, and reaches each command that needs the runner.
    this.keeper.start().catch(() => {});
  }

  get runnerReady(): boolean {
    return this.keeper.current !== undefined;
  }

  async close(): Promise<void> {
    this.#life.abort(
      new AtlError("device_lost", "The session's simulator was closed.", "Use another session."),
    );
    this.wda.reset();
    await Promise.all([this.keeper.close(), this.simulator.close()]);
  }

  #lose(reason: string): AtlError {
    const hint = "The next command boots it again. Open apps and tabs are lost.";
    const error = new AtlError("device_lost", reason, hint);
    if (!this.#life.signal.aborted) {
      this.#life.abort(error);
      this.emit("gone", reason);
    }
    return error;
  }
}
