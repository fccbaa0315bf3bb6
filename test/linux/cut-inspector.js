// Loaded into ATL by the fault tests: SIGUSR2 cuts its connection to WebKit's inspector.
import { subscribe } from "node:diagnostics_channel";

const sockets = new Set();
subscribe("net.client.socket", ({ socket }) => sockets.add(socket));
process.on("SIGUSR2", () => {
  for (const socket of sockets) if (socket.remotePort) socket.destroy();
  sockets.clear();
});
