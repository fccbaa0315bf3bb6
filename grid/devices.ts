import { sendingTo, type DeviceSource } from "../flows/device.ts";
import { connectToGrid } from "./connect.ts";

/** Gives each flow a Grid session of its own. */
export function gridDevices(url: string, labels: Record<string, string>): DeviceSource {
  return {
    replaceable: true,
    async acquire(ports, signal) {
      const device = await connectToGrid(url, { labels, ports: [...ports], signal });
      return { send: sendingTo(device), release: () => device.close() };
    },
  };
}
