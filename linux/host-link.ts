import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { EventEmitter } from "node:events";
import { AtlError } from "../core/errors.ts";
import { lineSplitter } from "../core/streams.ts";
import type {
  HostMessage,
  HostMethod,
  HostParams,
  HostReply,
  HostResult,
  HostStarted,
  PageEvent,
} from "./messages.ts";

/** Requests to the host, and its events. */
export class HostLink extends EventEmitter<{ started: [HostStarted]; page: [PageEvent] }> {
  readonly #pending = new Map<number, (reply: HostReply) => void>();
  #lastId = 0;

  constructor(private readonly host: ChildProcessWithoutNullStreams) {
    super();
    const linesIn = lineSplitter();
    host.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      for (const line of linesIn(chunk))
        if (line.startsWith("{")) this.#receive(JSON.parse(line) as HostMessage);
    });
  }

  /** Never settles if the host ends first. */
  request<M extends HostMethod>(method: M, params: HostParams<M>): Promise<HostResult<M>> {
    const id = ++this.#lastId;
    this.host.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    return new Promise((resolve, reject) => {
      this.#pending.set(id, ({ result, error }) => {
        if (error === undefined) resolve(result as HostResult<M>);
        else reject(new AtlError("device_error", `WebKit refused: ${error}.`, "See `listTabs`."));
      });
    });
  }

  #receive(message: HostMessage): void {
    if ("id" in message) {
      this.#pending.get(message.id)?.(message);
      this.#pending.delete(message.id);
    } else if (message.event === "started") this.emit("started", message);
    else this.emit("page", message);
  }
}
