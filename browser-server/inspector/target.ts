import { AtlError } from "../../core/errors.ts";
import type { Method, ParamsOf, ResultOf } from "./protocol.ts";

/** The document or frame that a call was meant for went away. A read can be tried again. */
export class DocumentGone extends AtlError {
  constructor() {
    super(
      "stale_ref",
      "The page navigated while the command was working on it.",
      "Look at the new page with `observe`.",
    );
  }
}

/** The top document went away before it had begun on a script, so the script did not set that off. */
export class GoneBeforeScript extends DocumentGone {}

export function ignoringDeparture(error: unknown): undefined {
  if (!(error instanceof DocumentGone)) throw error;
}

export interface Reply {
  id: number;
  result?: unknown;
  error?: { message: string };
}

interface Pending {
  method: string;
  resolve(result: unknown): void;
  reject(error: AtlError): void;
}

const goneMessage = /^Missing (?:injected script|target|frame)|^Could not find (?:InjectedScript|object)/i;

/** A page in one process. A navigation to another site moves the tab to a new target. */
export class Target {
  /** False while its process is still starting. */
  hasAnswered = false;
  readonly #pending = new Map<number, Pending>();
  #ended: AtlError | undefined;

  constructor(
    readonly id: string,
    /** Sends a command, and gives the id that its reply will have. */
    private readonly transmit: (method: string, params: object) => number,
  ) {}

  /** Unbounded: a blocked page never replies. Commands use `Tab.send`. */
  send<M extends Method>(method: M, params: ParamsOf<M>): Promise<ResultOf<M>> {
    if (this.#ended) return Promise.reject(this.#ended);
    return new Promise((resolve, reject) => {
      this.#pending.set(this.transmit(method, params), { method, resolve, reject });
    });
  }

  /** Sends a command whose outcome does not matter. Commands run in the order sent. */
  post<M extends Method>(method: M, params: ParamsOf<M>): void {
    if (!this.#ended) this.transmit(method, params);
  }

  /** Like `post`, but a result is handled before any event that follows it, as a promise's would not be. */
  call<M extends Method>(method: M, params: ParamsOf<M>, resolve: (result: ResultOf<M>) => void): void {
    if (!this.#ended) this.#pending.set(this.transmit(method, params), { method, resolve, reject() {} });
  }

  settle({ id, result, error }: Reply): void {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    this.hasAnswered ||= call !== undefined;
    if (!error) call?.resolve(result);
    else if (goneMessage.test(error.message)) call?.reject(new DocumentGone());
    else {
      const message = `WebKit refused ${call?.method}: ${error.message}.`;
      call?.reject(new AtlError("device_error", message, "Check the parameters, or reload the page."));
    }
  }

  end(reason: AtlError): void {
    this.#ended = reason;
    for (const call of this.#pending.values()) call.reject(reason);
    this.#pending.clear();
  }
}
