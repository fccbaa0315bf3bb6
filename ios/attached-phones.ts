import { EventEmitter } from "node:events";
import { AtlError } from "../core/errors.ts";
import { withoutUrlPasswords } from "../core/urls.ts";
import type { NativeBackend, NativeDevice } from "../native-server/device.ts";
import { askXcode, withFix, type Log } from "./mac/start-up.ts";
import { findXcode } from "./mac/xcode.ts";
import type { Phone, PhoneEvents, Phones } from "./phone.ts";
import { chooseBooted } from "./simulator/choice.ts";
import { Control } from "./simulator/control.ts";
import { DeviceTools } from "./simulator/device-tools.ts";
import { titleOf } from "./simulator/list.ts";
import { wdaBackend } from "./wda/backend.ts";
import type { WdaClient } from "./wda/client.ts";

/** The simulator that somebody else's runner is taken to be in. Booting one would not put that runner there. */
function bootedSimulator(device: string | undefined): Promise<DeviceTools> {
  const hint = "With --wda-url, ATL boots nothing: boot the simulator and start its runner.";
  return askXcode(async (deadline) => {
    const simulator = await chooseBooted(device, await findXcode(deadline), deadline);
    if (!simulator) throw new AtlError("no_device", "No simulator is booted.", hint);
    return new DeviceTools(simulator, (reason) => new AtlError("device_lost", reason, hint));
  });
}

interface Options {
  wdaUrl: string;
  device: string | undefined;
  /** Whether to look for the runner's simulator, which needs Xcode. */
  withSimulator: boolean;
  log: Log;
}

/** The one phone behind `--wda-url`, whose runner ATL neither starts nor stops. */
export function attachedPhones({ wdaUrl, device, withSimulator, log }: Options): {
  phones: Phones;
  native: NativeBackend;
} {
  const backend = wdaBackend(wdaUrl);
  let name = withoutUrlPasswords(wdaUrl);
  let simulator: Control | undefined;
  let detail: string | undefined;
  let both: { native: NativeDevice; phone: Phone } | undefined;

  const started = (async (): Promise<void> => {
    if (!withSimulator) return;
    try {
      const tools = await bootedSimulator(device);
      simulator = new Control(tools);
      name = titleOf(tools.simulator);
    } catch (error) {
      detail = `Only the runner at ${name} is in use. ${withFix(error)}`;
      log(detail);
    }
  })();

  async function open(...args: Parameters<NativeBackend["device"]>): Promise<NonNullable<typeof both>> {
    await started;
    const { queue, runner } = await backend.device(...args);
    const parts = { name, queue, wda: runner as WdaClient, runnerReady: true, simulator };
    return (both ??= {
      native: { queue, runner, simulator },
      phone: Object.assign(new EventEmitter<PhoneEvents>(), parts),
    });
  }

  return {
    phones: {
      started: () => started,
      status: () => ({ device: name, ready: !withSimulator || !!simulator, detail }),
      open: async (session, deadline) => (await open(session, deadline)).phone,
      release: () => Promise.resolve(),
    },
    native: {
      started: () => started,
      status: () => backend.status(),
      device: async (session, deadline) => (await open(session, deadline)).native,
      async close() {
        await Promise.all([backend.close(), simulator?.close()]);
      },
    },
  };
}
