import { EventEmitter, once } from "node:events";
import { connect, type Socket } from "node:net";
import type { InspectorChannel } from "../../browser-server/device.ts";
import { encodeFrame, FrameReader, type Message } from "./frames.ts";
import { decodeAddressed, decodeTargetList, encodeAddressed } from "./gvariant.ts";
import type { TargetIds } from "./target-ids.ts";

export interface InspectorAddress {
  host: string;
  port: number;
}

/**
 * WebKit puts off a FrontendDidClose, and a Setup that overtakes it is never told the page's target.
 * By the time that the answer to this has come back, nothing can overtake it.
 */
const farewell = JSON.stringify({ id: 0, method: "Target.setPauseOnStart", params: { pauseOnStart: false } });
/** A page that has crashed or closed gives no answer. */
const farewellMs = 300;

/** The one connection that carries the inspector protocol for every page. */
export class InspectorSocket extends EventEmitter<{ change: []; close: [] }> {
  readonly #socket: Socket;
  readonly #channels = new Map<number, InspectorChannel>();
  readonly #closing = new Map<number, NodeJS.Timeout>();
  #connection = 0;

  constructor(
    address: InspectorAddress,
    private readonly ids: TargetIds,
  ) {
    super();
    ids.on("paired", () => this.emit("change"));
    this.setMaxListeners(0);
    const reader = new FrameReader();
    this.#socket = connect({ ...address, noDelay: true })
      .on("data", (chunk) => reader.read(chunk).forEach((message) => this.#receive(message)))
      .on("error", () => this.#socket.destroy())
      .on("close", () => this.emit("close"));
    this.#send("SetupInspectorClient", Buffer.alloc(1));
  }

  /** Waits until the page can be attached to. */
  async targetOf(page: number, signal: AbortSignal): Promise<number> {
    for (;;) {
      const target = this.ids.targetOf(page);
      if (target !== undefined && !this.#closing.has(target)) return target;
      await once(this, "change", { signal });
    }
  }

  async attach(page: number, signal: AbortSignal): Promise<InspectorChannel> {
    const target = await this.targetOf(page, signal);
    // WebKit crashes on a second Setup of an attached page.
    if (this.#channels.has(target)) {
      this.#channels.get(target)?.close();
      return this.attach(page, signal);
    }
    const address = { connection: this.#connection, target };
    const isOpen = (): boolean => this.#channels.get(target) === channel;
    const channel: InspectorChannel = Object.assign(new EventEmitter<{ message: [string]; close: [] }>(), {
      send: (json: string): void => {
        if (isOpen()) this.#send("SendMessageToBackend", encodeAddressed(address, json));
      },
      close: (): void => {
        if (!isOpen()) return;
        this.#channels.delete(target);
        this.#closing.set(target, setTimeout(() => this.#closed(target), farewellMs).unref());
        this.#send("SendMessageToBackend", encodeAddressed(address, farewell));
        this.#send("FrontendDidClose", encodeAddressed(address));
        channel.emit("close");
      },
    });
    this.#channels.set(target, channel);
    this.#send("Setup", encodeAddressed(address));
    return channel;
  }

  close(): void {
    this.#socket.destroy();
  }

  #closed(target: number): void {
    clearTimeout(this.#closing.get(target));
    this.#closing.delete(target);
    this.emit("change");
  }

  #send(name: string, body: Buffer): void {
    // What one turn of the event loop sends goes out together.
    if (this.#socket.writableCorked === 0) {
      this.#socket.cork();
      process.nextTick(() => this.#socket.uncork());
    }
    this.#socket.write(encodeFrame({ name, body }));
  }

  #receive({ name, body }: Message): void {
    if (name === "SendMessageToFrontend") {
      const { target, text } = decodeAddressed(body);
      this.#channels.get(target)?.emit("message", text);
      if (this.#closing.has(target) && (JSON.parse(text) as { id?: number }).id === 0) this.#closed(target);
    } else if (name === "SetTargetList") {
      const { connection, targets } = decodeTargetList(body);
      const pages = targets.filter(({ type }) => type === "WebPage").map(({ id }) => id);
      // A web process may send a list of its own, with no pages.
      if (pages.length === 0) return;
      this.#connection = connection;
      this.ids.listed(pages);
    }
  }
}
