import { readFile } from "node:fs/promises";
import type { Endpoint } from "../client/address.ts";
import { open, requestJson } from "../client/http.ts";
import { builtFile } from "../core/built-file.ts";
import { createApp } from "../core/http/app.ts";
import { newSecret, requireKey } from "../core/http/guard.ts";
import { listen } from "../core/http/listener.ts";

const host = "127.0.0.1";

const assets = {
  "/": ["viewer-page.html", "text/html"],
  "/viewer.js": ["viewer.js", "text/javascript"],
  "/viewer.css": ["viewer.css", "text/css"],
};

const contentPolicy =
  "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export interface Upstream {
  /** With the local user's key, as answers need it. */
  browser: Endpoint;
  native: Endpoint;
}

/** Serves the viewer's page, and passes its calls on to ATL, which refuses web pages itself. Gives the link. */
export async function startViewer({ browser, native }: Upstream, port: number): Promise<string> {
  const key = newSecret();
  const app = createApp(host);

  for (const [path, [file = "", type]] of Object.entries(assets)) {
    const content = await readFile(builtFile(file));
    app.get(path, (_request, reply) =>
      reply.type(`${type}; charset=utf-8`).header("content-security-policy", contentPolicy).send(content),
    );
  }

  const relayed = [
    ["POST", "/api/browser", browser, "/command"],
    ["POST", "/api/native", native, "/command"],
    ["POST", "/api/answer", browser, "/answer"],
    ["GET", "/api/events", browser, "/events"],
  ] as const;
  for (const [method, url, endpoint, route] of relayed) {
    app.route({
      method,
      url,
      async handler(request, reply) {
        requireKey(request.headers, key);
        const hangUp = new AbortController();
        reply.raw.on("close", () => reply.raw.writableEnded || hangUp.abort());
        const response = await open(endpoint, route, {
          body: request.body as object | undefined,
          signal: hangUp.signal,
        });
        return reply.type(response.headers["content-type"] ?? "").send(response);
      },
    });
  }
  app.get("/api/status", async (request) => {
    requireKey(request.headers, key);
    return { browser: await requestJson(browser, "/status"), native: await requestJson(native, "/status") };
  });

  await app.ready();
  const listener = await listen(host, port);
  listener.serve((request, response) => app.routing(request, response));
  // A fragment is never sent, so the key reaches no log.
  return `${listener.url}/#${key}`;
}
