import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { connect, type Socket } from "node:net";
import type { InspectorChannel } from "../../../browser-server/device.ts";
import type { Deadline } from "../../../core/deadline.ts";
import { AtlError, messageOf } from "../../../core/errors.ts";
import { Channel } from "./channel.ts";
import { encodeFrame, FrameReader } from "./frames.ts";
import { pageGone, type InspectorLink, type LinkEvents, type ListedPage } from "./link.ts";
import {
  incomingMessage,
  isWebPage,
  type AppRecord,
  type IncomingMessage,
  type ListingEntry,
} from "./messages.ts";

/** An app that iOS has just suspended never answers, nor do some of the system's own. */
const listingWaitMs = 1000;
/** Each connection after the first of a boot is kept waiting for ten seconds. */
const greetingWaitMs = 30_000;

interface Page extends ListedPage {
  address: { WIRApplicationIdentifierKey: string; WIRPageIdentifierKey: number };
  debuggerId?: string;
}

/** A simulator's inspectable pages, through the Unix socket of its webinspectord. */
export class Webinspectord extends EventEmitter<LinkEvents> implements InspectorLink {
  readonly #socket: Socket;
  readonly #connectionId = randomUUID();
  readonly #apps = new Map<string, AppRecord>();
  readonly #listings = new Map<string, ListingEntry[]>();
  /** Apps that missed a request for their listing, and are not waited for until they answer one. */
  readonly #mute = new Set<string>();
  /** The highest activity that any app has reported, which is that of an app in front. */
  #frontActivity = 1;
  /** By sender id. */
  readonly #channels = new Map<string, { pageId: string; channel: Channel }>();
  /** Emits `apps`, and an app's id when its listing comes. */
  readonly #answers = new EventEmitter().setMaxListeners(0);
  #loss: AtlError | undefined;

  static async connect(socketPath: string, deadline: Deadline): Promise<Webinspectord> {
    const link = new Webinspectord(connect(socketPath));
    try {
      link.#send("_rpc_reportIdentifier:", {});
      const failure = once(link, "lost").then(([reason]: string[]) => {
        throw new AtlError("no_device", String(reason), "Try again. If it lasts, restart the simulator.");
      });
      link.#socket.setTimeout(greetingWaitMs, () => link.#socket.destroy(new Error("no answer")));
      await deadline.excluding(Promise.race([once(link.#answers, "apps"), failure]));
      link.#socket.setTimeout(0);
      await link.refresh(deadline);
      return link;
    } catch (error) {
      link.#socket.destroy();
      throw error;
    }
  }

  private constructor(socket: Socket) {
    super();
    this.#socket = socket;
    const frames = new FrameReader();
    let cause = "";
    socket.on("data", (chunk) => {
      for (const frame of this.#read(frames, chunk)) {
        const { data } = incomingMessage.safeParse(frame);
        if (data) this.#receive(data);
      }
    });
    socket.on("error", (error) => (cause = ` (${error.message})`));
    socket.on("close", () => {
      const reason = `The connection to the simulator's web inspector ended${cause}.`;
      this.#loss = new AtlError("device_lost", reason, "The next command connects again.");
      this.emit("lost", reason);
      for (const appId of this.#apps.keys()) this.#answers.emit(appId);
      for (const { channel } of this.#channels.values()) channel.close();
    });
  }

  pages(): Page[] {
    return [...this.#apps].flatMap(([appId, app]) => {
      const shownBy = this.#apps.get(app.WIRHostApplicationIdentifierKey ?? appId) ?? app;
      return (this.#listings.get(appId) ?? []).map((entry) => ({
        id: `${appId}/${entry.WIRPageIdentifierKey}`,
        url: entry.WIRURLKey,
        title: entry.WIRTitleKey,
        bundleId: shownBy.WIRApplicationBundleIdentifierKey,
        appActive: (shownBy.WIRIsApplicationActiveKey ?? Infinity) >= this.#frontActivity,
        address: { WIRApplicationIdentifierKey: appId, WIRPageIdentifierKey: entry.WIRPageIdentifierKey },
        debuggerId: entry.WIRConnectionIdentifierKey,
      }));
    });
  }

  async refresh(deadline: Deadline): Promise<void> {
    this.#checkConnected();
    const unheard = new AbortController();
    const awaited = new Set<string>();
    for (const [appId, app] of this.#apps) {
      if (app.WIRIsApplicationActiveKey === 0) continue;
      this.#askForListing(appId);
      if (!this.#mute.has(appId)) awaited.add(appId);
    }
    const answers = [...awaited].map((appId) =>
      once(this.#answers, appId, { signal: unheard.signal }).then(() => awaited.delete(appId)),
    );
    await deadline.atMost(listingWaitMs, Promise.allSettled(answers)).finally(() => unheard.abort());
    this.#checkConnected();
    for (const appId of awaited) this.#mute.add(appId);
  }

  async attach(id: string, deadline: Deadline): Promise<InspectorChannel> {
    deadline.check();
    this.#checkConnected();
    const page = this.pages().find((listed) => listed.id === id);
    if (!page) throw pageGone();
    // WebKit ignores a second debugger without a word.
    if (page.debuggerId !== undefined && page.debuggerId !== this.#connectionId) {
      throw new AtlError(
        "device_error",
        "Another debugger is attached to this tab.",
        "Close Safari's Web Inspector, or stop the Appium session or the other ATL that has it. If that was killed, restart Safari: `openApp` with `relaunch`.",
      );
    }
    const route = { ...page.address, WIRSenderKey: randomUUID() };
    const channel = new Channel(
      (json) => this.#send("_rpc_forwardSocketData:", { ...route, WIRSocketDataKey: Buffer.from(json) }),
      () => {
        this.#channels.delete(route.WIRSenderKey);
        this.#send("_rpc_forwardDidClose:", route);
      },
    );
    this.#channels.set(route.WIRSenderKey, { pageId: id, channel });
    this.#send("_rpc_forwardSocketSetup:", {
      ...route,
      WIRAutomaticallyPause: false,
      WIRMessageDataTypeChunkSupportedKey: 0,
    });
    return channel;
  }

  async close(): Promise<void> {
    for (const { channel } of this.#channels.values()) channel.close();
    if (this.#socket.closed) return;
    const closed = once(this, "lost");
    this.#socket.setTimeout(listingWaitMs, () => this.#socket.destroy());
    this.#socket.end(() => this.#socket.destroy());
    await closed;
  }

  #checkConnected(): void {
    if (this.#loss) throw this.#loss;
  }

  #read(frames: FrameReader, chunk: Buffer): unknown[] {
    try {
      return frames.push(chunk);
    } catch (error) {
      this.#socket.destroy(new Error(`unreadable data: ${messageOf(error)}`));
      return [];
    }
  }

  #receive({ __selector: selector, __argument: argument }: IncomingMessage): void {
    switch (selector) {
      case "_rpc_applicationSentData:":
        this.#channels.get(argument.WIRDestinationKey)?.channel.emit("message", argument.WIRMessageDataKey);
        return;
      case "_rpc_reportConnectedApplicationList:":
        for (const app of Object.values(argument.WIRApplicationDictionaryKey)) this.#meet(app);
        this.#answers.emit("apps");
        break;
      case "_rpc_applicationConnected:":
      case "_rpc_applicationUpdated:":
        this.#meet(argument);
        break;
      case "_rpc_applicationDisconnected:": {
        const app = this.#apps.get(argument.WIRApplicationIdentifierKey);
        this.#apps.delete(argument.WIRApplicationIdentifierKey);
        this.#listings.delete(argument.WIRApplicationIdentifierKey);
        this.#mute.delete(argument.WIRApplicationIdentifierKey);
        this.#answers.emit(argument.WIRApplicationIdentifierKey);
        if (app) this.emit("quit", app.WIRApplicationBundleIdentifierKey);
        break;
      }
      case "_rpc_applicationSentListing:": {
        const entries = Object.values(argument.WIRListingKey).filter(isWebPage);
        entries.sort((a, b) => a.WIRPageIdentifierKey - b.WIRPageIdentifierKey);
        this.#listings.set(argument.WIRApplicationIdentifierKey, entries);
        this.#mute.delete(argument.WIRApplicationIdentifierKey);
        this.#answers.emit(argument.WIRApplicationIdentifierKey);
      }
    }
    this.emit("listing");
    const open = new Set(this.pages().map(({ id }) => id));
    for (const { pageId, channel } of this.#channels.values()) if (!open.has(pageId)) channel.close();
  }

  #meet(app: AppRecord): void {
    this.#apps.set(app.WIRApplicationIdentifierKey, app);
    this.#frontActivity = Math.max(this.#frontActivity, app.WIRIsApplicationActiveKey ?? 0);
    this.#askForListing(app.WIRApplicationIdentifierKey);
  }

  #askForListing(appId: string): void {
    this.#send("_rpc_forwardGetListing:", { WIRApplicationIdentifierKey: appId });
  }

  #send(selector: string, argument: Record<string, unknown>): void {
    if (!this.#socket.writable) return;
    const identified = { WIRConnectionIdentifierKey: this.#connectionId, ...argument };
    this.#socket.write(encodeFrame({ __selector: selector, __argument: identified }));
  }
}
