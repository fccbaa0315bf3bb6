import { STATUS_CODES } from "node:http";
import type { ProtocolHeaders, ProtocolRequest } from "../inspector/protocol.ts";
import type { Target } from "../inspector/target.ts";
import type { Tab } from "../tabs/tab.ts";
import { headerOf, type MadeResponse } from "./protocol.ts";
import { literalPattern } from "./url-pattern.ts";

export interface Answer {
  response: MadeResponse | "abort";
  delayMs?: number;
}

export interface Responder {
  /** A regular expression for the URLs that it may answer. WebKit holds up no others. */
  urls: string;
  /** Gives undefined to let the request through. */
  answer(request: ProtocolRequest): Answer | undefined;
}

export function madeResponse(status: number, headers: ProtocolHeaders, body: string): MadeResponse {
  const [mimeType = ""] = (headerOf(headers, "content-type") ?? "text/plain").split(";");
  // WebKit drops the charset of a made response, so only a byte order mark can say UTF-8.
  const needsMark = /html|css|javascript/.test(mimeType) && /\P{ASCII}/u.test(body);
  return {
    status,
    statusText: STATUS_CODES[status] ?? "",
    mimeType: mimeType.trim(),
    headers: { "cache-control": "no-store", ...headers },
    content: Buffer.from(needsMark ? body.replace(/^\ufeff?/, "\ufeff") : body).toString("base64"),
    base64Encoded: true,
  };
}

/** Answers a tab's requests in place of the network. It costs nothing while there is no responder. */
export class Interception {
  #responder: Responder | undefined;
  /** During a process swap, this is not yet the tab's current target. */
  #newestTarget: Target | undefined;

  readonly #patterns = new WeakMap<Target, string | undefined>();
  /** The latest navigation whose request has gone out. */
  #requested: Tab["navigation"]["latest"] | undefined;

  constructor(private readonly tab: Tab) {
    const { navigation } = tab;
    tab.onProtocol("Network.requestWillBeSent", ({ request }) => {
      if (request.url === navigation.latest.url) this.#requested = navigation.latest;
    });
    tab.on("target", (target) => {
      this.#newestTarget = target;
      // A response can move the page to a new process, which takes over the load. To intercept
      // that load would send its request again, and again.
      const takesOver = navigation.phase === "requesting" && navigation.latest === this.#requested;
      this.#configure(target, takesOver ? navigation.latest.url : undefined);
    });
    tab.on("document", () => this.use(this.#responder));
    tab.onProtocol("Network.requestIntercepted", ({ requestId, request }, target) => {
      const answer = this.#responder?.answer(request);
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
    this.#responder = responder;
    for (const target of new Set([this.tab.target, this.#newestTarget])) if (target) this.#configure(target);
  }

  #configure(target: Target, except?: string): void {
    const urls = this.#responder?.urls;
    const url = urls && except ? `^(?!${literalPattern(except)}$).*(?:${urls})` : urls;
    const earlier = this.#patterns.get(target);
    if (url === earlier) return;
    this.#patterns.set(target, url);
    const rule = { stage: "request", isRegex: true } as const;
    if (url) target.post("Network.addInterception", { url, ...rule });
    if (earlier) target.post("Network.removeInterception", { url: earlier, ...rule });
    // It stays on once it is: turning it off would send the requests that a delay still holds.
    if (!earlier) target.post("Network.setInterceptionEnabled", { enabled: true });
  }
}
