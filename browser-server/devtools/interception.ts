import { STATUS_CODES } from "node:http";
import type { ProtocolHeaders, ProtocolRequest } from "../inspector/protocol.ts";
import type { Target } from "../inspector/target.ts";
import type { Tab } from "../tabs/tab.ts";
import { headerOf, type MadeResponse } from "./protocol.ts";

export interface Answer {
  response: MadeResponse | "abort";
  delayMs?: number;
}

/** Gives undefined to let the request through. */
export type Responder = (request: ProtocolRequest) => Answer | undefined;

export function madeResponse(status: number, headers: ProtocolHeaders, body: Buffer): MadeResponse {
  const [mimeType = ""] = (headerOf(headers, "content-type") ?? "text/plain").split(";");
  // WebKit drops the charset of a made response, so only a byte order mark can say UTF-8.
  const needsMark = /html|css|javascript/.test(mimeType) && /^(?!\ufeff)[^\ufffd]*$/.test(body.toString());
  const marked =
    needsMark && body.some((byte) => byte > 127) ? Buffer.concat([Buffer.from("\ufeff"), body]) : body;
  return {
    status,
    statusText: STATUS_CODES[status] ?? "",
    mimeType: mimeType.trim(),
    headers: { "cache-control": "no-store", ...headers },
    content: marked.toString("base64"),
    base64Encoded: true,
  };
}

/** Answers a tab's requests in place of the network. It costs nothing while there is no responder. */
export class Interception {
  #responder: Responder | undefined;
  /** During a process swap, this is not yet the tab's current target. */
  #newestTarget: Target | undefined;

  constructor(private readonly tab: Tab) {
    tab.on("target", (target) => {
      this.#newestTarget = target;
      if (this.#responder) this.#configure(target);
    });
    tab.onProtocol("Network.requestIntercepted", ({ requestId, request }, target) => {
      const answer = this.#responder?.(request);
      if (!answer) return target.post("Network.interceptContinue", { requestId, stage: "request" });
      const { response, delayMs } = answer;
      const reply = (): void =>
        response === "abort"
          ? target.post("Network.interceptRequestWithError", { requestId, errorType: "General" })
          : target.post("Network.interceptRequestWithResponse", { requestId, ...response });
      if (delayMs) setTimeout(reply, delayMs).unref();
      else reply();
    });
  }

  /** In force for all that is sent to the tab from now on, as WebKit takes commands in order. */
  use(responder: Responder | undefined): void {
    if (responder === this.#responder) return;
    this.#responder = responder;
    for (const target of new Set([this.tab.target, this.#newestTarget])) if (target) this.#configure(target);
  }

  #configure(target: Target): void {
    target.post("Network.setInterceptionEnabled", { enabled: this.#responder !== undefined });
    target.post("Network.addInterception", { url: "^https?:", stage: "request", isRegex: true });
  }
}
