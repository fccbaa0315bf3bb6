import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Elements } from "./elements.ts";
import { WdaError } from "./errors.ts";
import type { Phone } from "./phone.ts";
import { openRoutes, sessionRoutes } from "./routes.ts";

export interface LoggedRequest {
  /** Such as `POST /wda/tap`: with no session prefix and no query. */
  route: string;
  query: string;
  body: any;
}

const defaultSettings = {
  waitForIdleTimeout: 10,
  animationCoolOffTimeout: 2,
  snapshotMaxDepth: 50,
  accessibilityDeadline: 0,
};
const skipsQueue = new Set(["GET /status", "GET /screenshot", "DELETE "]);

const status = {
  ready: true,
  state: "success",
  message: "WebDriverAgent is ready to accept commands",
  os: { name: "iOS", version: "26.2", sdkVersion: "26.2", testmanagerdVersion: 65535 },
  ios: { simulatorVersion: "26.2", ip: null },
  build: {
    time: "Jan  1 2026 00:00:00",
    productBundleIdentifier: "com.facebook.WebDriverAgentRunner",
    version: "16.12.7",
  },
  device: "iphone",
};

function compiled(routes: typeof openRoutes, open: boolean) {
  return Object.entries(routes).map(([route, handle]) => ({
    pattern: new RegExp(`^${route.replaceAll(":", "([^/]+)")}$`),
    handle,
    open,
  }));
}

const routes = [...compiled(openRoutes, true), ...compiled(sessionRoutes, false)];

function parseBody(json: string) {
  try {
    return JSON.parse(json) ?? {};
  } catch {
    return {};
  }
}

/**
 * Serves a phone as WebDriverAgent does: one session, and one request at a time.
 * `around` wraps the making of each reply, so that a benchmark can stop its clock.
 */
export async function startWda(phone: Phone, port = 0, around = (work: () => Promise<void>) => work()) {
  const requests: LoggedRequest[] = [];
  let session: { id: string; elements: Elements } | undefined;
  let settings: Record<string, unknown> = { ...defaultSettings };
  let queue: Promise<unknown> = Promise.resolve();
  let stall: { route: string; reached: () => void; until: Promise<void> } | undefined;

  async function handle({ route, query, body }: LoggedRequest, sessionId: string | undefined) {
    if (stall?.route === route) {
      const { reached, until } = stall;
      stall = undefined;
      reached();
      await until;
    }
    if (sessionId !== undefined && sessionId !== session?.id)
      throw new WdaError("invalid session id", "Session does not exist");
    if (route === "GET /status" && !sessionId) return status;
    if (route === "DELETE ") return void (session = undefined);
    if (route === "POST /session") {
      if (typeof body.capabilities !== "object")
        throw new WdaError("session not created", "'capabilities' is mandatory to create a new session");
      settings = { ...defaultSettings };
      session = { id: randomUUID().toUpperCase(), elements: new Elements(settings) };
      return { sessionId: session.id, capabilities: { device: "iphone", sdkVersion: "26.2" } };
    }
    const found = routes.find(({ pattern, open }) => (open || sessionId) && pattern.test(route));
    if (!found) throw new WdaError("unknown command", `Unhandled endpoint: ${route}`);
    const parts = found.pattern.exec(route)!.slice(1);
    const elements = session?.elements ?? new Elements(settings);
    return found.handle({ phone, elements, settings, body, query: new URLSearchParams(query), parts });
  }

  async function replyTo(logged: LoggedRequest, sessionId: string | undefined) {
    const run = () => handle(logged, sessionId);
    const outcome = skipsQueue.has(logged.route) ? run() : queue.then(run);
    if (!skipsQueue.has(logged.route)) queue = outcome.catch(() => {});
    const [code, value] = await outcome.then(
      (result) => [200, result ?? null] as const,
      ({ status: failed = 500, error = "unknown error", message }: Partial<WdaError>) =>
        [failed, { error, message, traceback: "" }] as const,
    );
    return { code, body: Buffer.from(JSON.stringify({ value, sessionId: session?.id ?? null })) };
  }

  const server = createServer((request, response) => {
    void text(request).then(
      async (json) => {
        const url = new URL(request.url!, "http://runner");
        const [, sessionId, path] = /^(?:\/session\/([^/]+))?(.*)$/.exec(url.pathname)!;
        const logged = { route: `${request.method} ${path}`, query: url.search, body: parseBody(json) };
        requests.push(logged);
        let reply!: Awaited<ReturnType<typeof replyTo>>;
        await around(async () => void (reply = await replyTo(logged, sessionId)));
        response.writeHead(reply.code, {
          "content-type": "application/json;charset=UTF-8",
          "access-control-allow-origin": "*",
        });
        response.end(reply.body);
      },
      () => {},
    );
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address() as AddressInfo;

  return {
    phone,
    port: address.port,
    url: `http://127.0.0.1:${address.port}`,
    requests,
    settings: () => settings,
    /** As when another client starts a session of its own. */
    dropSession: () => void (session = undefined),
    /** Holds the next request to a route, and so all that queue behind it, until `release`. */
    stall(route: string) {
      let release!: () => void;
      const until = new Promise<void>((resolve) => (release = resolve));
      const reached = new Promise<void>((resolve) => (stall = { route, until, reached: resolve }));
      return { reached, release };
    },
    async stop() {
      if (!server.listening) return;
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

export type TestWda = Awaited<ReturnType<typeof startWda>>;
