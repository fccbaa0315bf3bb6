import { startMac, type TestMac } from "../stand-ins/apple/index.ts";
import { installSafari, type TestSafari } from "../stand-ins/safari/index.ts";
import { startAtl, type StartOptions } from "./atl.ts";

/** `atl serve --backend ios` on a stand-in Mac whose simulators have Safari. `prepare` runs before ATL starts. */
export async function startOnIos(
  options: StartOptions = {},
  prepare: (mac: TestMac, inspectable: TestSafari) => unknown = () => {},
) {
  const booted: TestSafari[] = [];
  const mac = await startMac({
    async onBoot(phone, socketPath) {
      const inspectable = await installSafari(phone, socketPath);
      booted.push(inspectable);
      return inspectable;
    },
  });
  await prepare(mac, booted[0]!);
  const args = ["--backend", "ios", ...(options.args ?? [])];
  const atl = await startAtl({ ...options, args, env: { ...mac.env, ...options.env } }).catch(
    async (error) => {
      await mac.stop();
      throw error;
    },
  );
  const { safari, reader, daemon, socketPath } = booted[0]!;
  return {
    ...atl,
    mac,
    phone: mac.simulator.phone,
    safari,
    reader,
    daemon,
    socketPath,
    async stop(signal?: NodeJS.Signals) {
      await atl.stop(signal);
      await mac.stop();
    },
  };
}

export type TestIos = Awaited<ReturnType<typeof startOnIos>>;
