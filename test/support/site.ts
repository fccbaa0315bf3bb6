import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export const head =
  '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">';

const noSuchPage: RequestListener = (_request, response) =>
  response.writeHead(404, { "content-type": "text/plain" }).end("No such page");

/** A web site on loopback whose pages the tests add as they go. `otherwise` answers for all other paths. */
export async function startSite(otherwise = noSuchPage) {
  const routes = new Map<string, RequestListener>();
  const server = createServer((request, response) => {
    const route = routes.get(new URL(request.url!, "http://site").pathname);
    (route ?? otherwise)(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;

  /** Serves a handler, and gives its URL. */
  function route(path: string, handler: RequestListener) {
    routes.set(path, handler);
    return origin + path;
  }

  return {
    origin,
    route,
    /** Serves HTML, and gives its URL. */
    page(html: string, { path = `/page-${routes.size}`, headers = {}, status = 200 } = {}) {
      return route(path, (_request, response) => {
        response.writeHead(status, { "content-type": "text/html", ...headers }).end(head + html);
      });
    },
    /** The same URL on another site. */
    crossSite: (url: string) => url.replace("127.0.0.1", "localhost"),
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export type TestSite = Awaited<ReturnType<typeof startSite>>;
