import { sendingTo, type DeviceSource, type Send } from "../flows/device.ts";
import { connectToGrid } from "./connect.ts";
import { gridHint } from "./protocol.ts";

/** Gives each flow a Grid session of its own. */
export function gridDevices(url: string, labels: Record<string, string>): DeviceSource {
  return {
    replaceable: true,
    async acquire(ports, signal) {
      const device = await connectToGrid(url, { labels, ports: [...ports], signal });
      const send: Send = async (...call) => {
        const reply = await sendingTo(device)(...call);
        if (reply.success || reply.code !== "no_server") return reply;
        return { ...reply, error: `Grid lost the device. ${reply.error}`, hint: gridHint };
      };
      return { send, release: () => device.close() };
    },
  };
}
