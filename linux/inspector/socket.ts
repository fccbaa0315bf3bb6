import { EventEmitter, once } from "node:events";
import { connect, type Socket } from "node:net";
import type { InspectorChannel } from "../../browser-server/device.ts";
import { encodeFrame, FrameReader, type Message } from "./frames.ts";
import { decodeAddressed, decodeTargetList, encodeAddressed, type TargetList } from "./gvariant.ts";

export interface InspectorAddress {
  host: string;
  port: number;
}

/** The one connection that carries the inspector protocol for every page. */
export class InspectorSocket extends EventEmitter<{ listed: []; close: [] }> {
  readonly #socket: Socket;
  readonly #channels = new Map<number, InspectorChannel>();
  #pages: TargetList = { connection: 0, targets: [] };

  constructor(address: InspectorAddress) {
    super();
    this.setMaxListeners(0);
    const reader = new FrameReader();
    this.#socket = connect({ ...address, noDelay: true })
      .on("data", (chunk) => reader.read(chunk).forEach((message) => this.#receive(message)))
      .on("error", () => this.#socket.destroy())
      .on("close", () => this.emit("close"));
    this.#send("SetupInspectorClient", Buffer.alloc(1));
  }

  async listed(target: number, signal?: AbortSignal): Promise<void> {
    while (!this.#pages.targets.some(({ id }) => id === target)) await once(this, "listed", { signal });
  }

  /** The page must be listed. */
  attach(target: number): InspectorChannel {
    // WebKit crashes on a second Setup of an attached page.
    this.#channels.get(target)?.close();
    const address = { connection: this.#pages.connection, target };
    const isOpen = (): boolean => this.#channels.get(target) === channel;
    const channel: InspectorChannel = Object.assign(new EventEmitter<{ message: [string]; close: [] }>(), {
      send: (json: string): void => {
        if (isOpen()) this.#send("SendMessageToBackend", encodeAddressed(address, json));
      },
      close: (): void => {
        if (!isOpen()) return;
        this.#channels.delete(target);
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
    } else if (name === "SetTargetList") {
      const list = decodeTargetList(body);
      if (!list.targets.some(({ type }) => type === "WebPage")) return;
      this.#pages = list;
      this.emit("listed");
    }
  }
}
