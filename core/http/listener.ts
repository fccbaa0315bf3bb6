import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { AtlError, messageOf } from "../errors.ts";

export interface Listener {
  url: string;
  port: number;
  /** Requests that came earlier have been waiting for this. */
  serve(handler: RequestListener): void;
  close(): Promise<void>;
}

/** Takes a port at once, so that a clash is known before any device or heavy library is started. */
export async function listen(host: string, port: number): Promise<Listener> {
  let serve!: Listener["serve"];
  const handler = new Promise<RequestListener>((resolve) => (serve = resolve));
  const server = createServer({ keepAliveTimeout: 72_000 }, (request, response) => {
    void handler.then((handle) => handle(request, response));
  });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new AtlError(
      "setup_failed",
      `Cannot listen on port ${port}: ${messageOf(error)}.`,
      "If ATL is already running, use it or end it with `atl stop`; else choose ports with --port and --native-port.",
    );
  });
  const bound = (server.address() as AddressInfo).port;
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host;
  return {
    url: `http://${name}:${bound}`,
    port: bound,
    serve,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
