import http from "node:http";
import https from "node:https";
import { AtlError, messageOf } from "../../core/errors.ts";
import { isRecord, jsonIn } from "../../core/json.ts";
import { withoutUrlPasswords } from "../../core/urls.ts";
import { Refusal, type Transport, type WdaRequest } from "./transport.ts";

interface Reply {
  value?: { error?: unknown; message?: unknown; sessionId?: string } | null;
  sessionId?: string;
}

const statusWaitMs = 2000;
const unreachable = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH", "ENETUNREACH"]);

/** WebDriverAgent's own HTTP port, over kept-alive connections. */
export class HttpTransport implements Transport {
  readonly #agents = {
    http: new http.Agent({ keepAlive: true }),
    https: new https.Agent({ keepAlive: true }),
  };
  #session = "";

  /** The URL may be changed, as when a new runner listens on another port; then `reset` the client. */
  constructor(public url: string) {}

  /** Whether `/status` answers. It skips the runner's queue, so it does not show that the queue moves. */
  isUp(): Promise<boolean> {
    return this.#exchange({ method: "GET", path: "/status" }, AbortSignal.timeout(statusWaitMs)).then(
      () => true,
      () => false,
    );
  }

  async openSession(): Promise<void> {
    const body = { capabilities: { alwaysMatch: { shouldWaitForQuiescence: false } } };
    const reply = await this.#exchange({ method: "POST", path: "/session", body });
    this.#session = reply.value?.sessionId ?? reply.sessionId ?? "";
  }

  async send(request: WdaRequest): Promise<unknown> {
    return (await this.#exchange({ ...request, path: `/session/${this.#session}${request.path}` })).value;
  }

  disconnect(): void {
    for (const agent of Object.values(this.#agents)) agent.destroy();
  }

  async #exchange(request: WdaRequest, signal?: AbortSignal): Promise<Reply> {
    const { status, body } = await this.#fetch(request, signal).catch((error: unknown) => {
      throw this.#connectionFailure(error);
    });
    const json = jsonIn(body);
    const reply = isRecord(json) && "value" in json ? (json as Reply) : undefined;
    if (typeof reply?.value?.error === "string")
      throw new Refusal(reply.value.error, String(reply.value.message));
    if (reply && status < 300) return reply;
    throw new AtlError(
      "device_error",
      `${withoutUrlPasswords(this.url)} answered with HTTP ${status}, and not as WebDriverAgent does.`,
      "Check that the URL is WebDriverAgent's.",
    );
  }

  #fetch(
    { method, path, body }: WdaRequest,
    signal?: AbortSignal,
  ): Promise<{ status: number; body: string }> {
    return new Promise((resolve, reject) => {
      const url = new URL(this.url.replace(/\/$/, "") + path);
      const [client, agent] =
        url.protocol === "https:" ? [https, this.#agents.https] : [http, this.#agents.http];
      const headers = { "content-type": "application/json" };
      const request = client.request(url, { method, headers, agent, signal }, (response) => {
        const chunks: Buffer[] = [];
        response.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
        response.on("end", () =>
          resolve({ status: response.statusCode ?? 0, body: Buffer.concat(chunks).toString() }),
        );
      });
      request.on("error", reject).end(method === "POST" ? JSON.stringify(body ?? {}) : undefined);
    });
  }

  #connectionFailure(error: unknown): AtlError {
    const url = withoutUrlPasswords(this.url);
    const { code = "" } = error as NodeJS.ErrnoException;
    return unreachable.has(code)
      ? new AtlError(
          "no_device",
          `No WebDriverAgent answers at ${url} (${code}).`,
          "Start the runner, or check its URL. ATL connects again with the next command.",
        )
      : new AtlError(
          "device_lost",
          `The connection to WebDriverAgent at ${url} broke: ${messageOf(error)}.`,
          "Look at the screen with `observe`; ATL connects again with the next command.",
        );
  }
}
