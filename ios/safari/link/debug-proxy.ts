import { EventEmitter, once } from "node:events";
import { WebSocket } from "ws";
import { z } from "zod";
import type { InspectorChannel } from "../../../browser-server/device.ts";
import { Deadline } from "../../../core/deadline.ts";
import { AtlError, messageOf } from "../../../core/errors.ts";
import { withoutUrlPasswords } from "../../../core/urls.ts";
import { safariBundleId } from "../../../native-server/device.ts";
import { Channel } from "./channel.ts";
import { maxMessageBytes, type InspectorLink, type LinkEvents, type ListedPage } from "./link.ts";

const pollMs = 500;
const pollTimeoutMs = 10_000;

const pageList = z.array(z.object({ url: z.string(), title: z.string(), webSocketDebuggerUrl: z.url() }));
const deviceList = z.array(z.object({ deviceName: z.string(), url: z.string() })).min(1);

const howToRunIt =
  "ios-webkit-debug-proxy's default ports, 9222 and up, are ATL's too. Run `ios_webkit_debug_proxy -c null:9321,:9322-9421`, and give --inspector-url a device's port, such as http://127.0.0.1:9322.";

/** A phone's inspectable pages, through ios-webkit-debug-proxy. It announces nothing, so it is polled. */
export class DebugProxy extends EventEmitter<LinkEvents> implements InspectorLink {
  readonly #channels = new Set<Channel>();
  #pages: ListedPage[] = [];
  #timer?: NodeJS.Timeout;
  #requests = 0;
  #newestAnswered = 0;
  #closed = false;

  static async connect(url: string, deadline: Deadline): Promise<DebugProxy> {
    const link = new DebugProxy(url);
    await link.refresh(deadline);
    link.#pollLater();
    return link;
  }

  private constructor(private readonly url: string) {
    super();
  }

  pages(): ListedPage[] {
    return this.#pages;
  }

  async refresh(deadline: Deadline): Promise<void> {
    const request = ++this.#requests;
    const entries = await this.#list(deadline);
    if (request < this.#newestAnswered) return;
    this.#newestAnswered = request;
    const known = new Set(this.#pages.map(({ id }) => id));
    this.#pages = entries
      // The listing gives neither an entry's kind nor its app's name. Script contexts have no URL.
      .filter((entry) => entry.url !== "" || known.has(entry.webSocketDebuggerUrl))
      .map(({ url, title, webSocketDebuggerUrl: id }) => ({
        id,
        url,
        title,
        bundleId: safariBundleId,
        appActive: true,
      }));
    this.emit("listing");
  }

  async attach(id: string, deadline: Deadline): Promise<InspectorChannel> {
    deadline.check();
    // The page speaks first, and the caller must be listening by then.
    const socket = new WebSocket(id, { maxPayload: maxMessageBytes, allowSynchronousEvents: false });
    const channel = new Channel(
      (json) => socket.send(json),
      () => {
        this.#channels.delete(channel);
        socket.terminate();
      },
    );
    this.#channels.add(channel);
    socket.on("message", (data: Buffer) => channel.emit("message", data.toString()));
    socket.on("error", () => channel.close()).on("close", () => channel.close());
    try {
      await deadline.race(once(socket, "open"));
      return channel;
    } catch (error) {
      channel.close();
      deadline.check();
      throw this.#unusable(`would not attach to the tab (${messageOf(error)})`);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const channel of this.#channels) channel.close();
  }

  async #list(deadline: Deadline): Promise<z.output<typeof pageList>> {
    const response = await fetch(`${this.url.replace(/(?:\/json)?\/*$/, "")}/json`, {
      signal: deadline.signal,
    }).catch(() => {
      deadline.check();
      throw this.#unusable("does not answer");
    });
    const body: unknown = await response.json().catch(() => deadline.check());
    const devices = deviceList.safeParse(body).data?.map(({ deviceName, url }) => `${deviceName} at ${url}`);
    if (devices) throw this.#unusable(`lists devices, not pages: ${devices.join(", ")}`);
    const { data } = pageList.safeParse(body);
    if (!data) throw this.#unusable("does not list pages as ios-webkit-debug-proxy does");
    return data;
  }

  #pollLater(): void {
    if (!this.#closed) this.#timer = setTimeout(() => void this.#poll(), pollMs).unref();
  }

  async #poll(): Promise<void> {
    const deadline = new Deadline(pollTimeoutMs);
    try {
      await this.refresh(deadline);
      this.#pollLater();
    } catch {
      this.emit("lost", this.#unusable("stopped answering").message);
      await this.close();
    } finally {
      deadline.release();
    }
  }

  #unusable(fault: string): AtlError {
    return new AtlError(
      "no_device",
      `The inspector at ${withoutUrlPasswords(this.url)} ${fault}.`,
      howToRunIt,
    );
  }
}
