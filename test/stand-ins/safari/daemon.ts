import { once } from "node:events";
import { rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { encodeFrame, FrameReader } from "../../../ios/safari/link/frames.ts";
import type { WebView } from "./web-view.ts";

/** WebKit gathers changes to a listing for this long. */
const listingDelayMs = 200;

let lastPid = 500;

/** A process with inspectable content. */
export class InspectableApp {
  readonly id = `PID:${++lastPid}`;
  readonly views = new Set<WebView>();
  active = false;
  /** It answers no request for its listing. */
  mute = false;

  constructor(
    readonly bundleId: string,
    readonly name: string,
    /** A proxy holds the pages that this app shows. */
    readonly host?: InspectableApp,
  ) {}

  get record() {
    return {
      WIRApplicationIdentifierKey: this.id,
      WIRApplicationBundleIdentifierKey: this.bundleId,
      WIRApplicationNameKey: this.name,
      WIRIsApplicationActiveKey: (this.host ?? this).active ? 2 : 1,
      WIRIsApplicationReadyKey: true,
      WIRIsApplicationProxyKey: this.host !== undefined,
      WIRAutomationAvailabilityKey: "WIRAutomationAvailabilityAvailable",
      ...(this.host && { WIRHostApplicationIdentifierKey: this.host.id }),
    };
  }
}

interface Client {
  socket: Socket;
  id?: string;
  /** Listings are pushed only for apps that the client has asked about. */
  watching: Set<InspectableApp>;
}

/** webinspectord: binary plists on a Unix socket. */
export class Daemon {
  /** The selectors that clients have sent, but for protocol data. */
  readonly received: string[] = [];
  readonly #apps = new Set<InspectableApp>();
  readonly #clients = new Set<Client>();
  readonly #debuggers = new Map<WebView, Client>();
  readonly #pushes = new Map<InspectableApp, NodeJS.Timeout>();
  readonly #server = createServer((socket) => this.#accept(socket));

  async listen(socketPath: string) {
    await rm(socketPath, { force: true });
    await once(this.#server.listen(socketPath), "listening");
  }

  add(app: InspectableApp) {
    this.#apps.add(app);
    this.#broadcast("_rpc_applicationConnected:", app.record);
  }

  remove(app: InspectableApp) {
    if (this.#apps.delete(app)) this.#broadcast("_rpc_applicationDisconnected:", app.record);
  }

  setActive(app: InspectableApp, active: boolean) {
    app.active = active;
    for (const changed of this.#apps) {
      if ((changed.host ?? changed) === app) this.#broadcast("_rpc_applicationUpdated:", changed.record);
    }
  }

  listingChanged(app: InspectableApp) {
    if (this.#pushes.has(app)) return;
    const push = () => {
      this.#pushes.delete(app);
      for (const client of this.#clients) if (client.watching.has(app)) this.#sendListing(client, app);
    };
    this.#pushes.set(app, setTimeout(push, listingDelayMs).unref());
  }

  /** As when webinspectord restarts. With `lastWords`, it sends these bytes and leaves the socket open. */
  dropClients(lastWords?: Buffer) {
    for (const { socket } of this.#clients) {
      if (lastWords) socket.write(lastWords);
      else socket.destroy();
    }
  }

  async stop() {
    this.dropClients();
    await once(this.#server.close(), "close");
  }

  #accept(socket: Socket) {
    const client: Client = { socket, watching: new Set() };
    const frames = new FrameReader();
    this.#clients.add(client);
    socket.on("data", (chunk) => {
      for (const message of frames.push(chunk) as any[]) {
        this.#receive(client, message.__selector, message.__argument);
      }
    });
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      this.#clients.delete(client);
      for (const [view, owner] of this.#debuggers) if (owner === client) this.#detach(view);
    });
  }

  #receive(client: Client, selector: string, argument: any) {
    if (selector !== "_rpc_forwardSocketData:") this.received.push(selector);
    if (selector === "_rpc_reportIdentifier:")
      return this.#greet(client, argument.WIRConnectionIdentifierKey);
    const app = [...this.#apps].find(({ id }) => id === argument.WIRApplicationIdentifierKey);
    if (!app || client.id === undefined || argument.WIRConnectionIdentifierKey !== client.id) return;
    if (selector === "_rpc_forwardGetListing:") {
      client.watching.add(app);
      return this.#sendListing(client, app);
    }
    const view = [...app.views].find(({ id }) => id === argument.WIRPageIdentifierKey);
    if (!view || typeof argument.WIRSenderKey !== "string") return;
    if (selector === "_rpc_forwardSocketSetup:")
      return this.#attach(client, app, view, argument.WIRSenderKey);
    if (this.#debuggers.get(view) !== client) return;
    if (selector === "_rpc_forwardDidClose:") this.#detach(view);
    else if (selector === "_rpc_forwardSocketData:" && Buffer.isBuffer(argument.WIRSocketDataKey)) {
      view.relay.receive(argument.WIRSocketDataKey.toString());
    }
  }

  #greet(client: Client, id: string) {
    client.id = id;
    const apps = Object.fromEntries([...this.#apps].map((app) => [app.id, app.record]));
    this.#send(client, "_rpc_reportCurrentState:", {
      WIRAutomationAvailabilityKey: "WIRAutomationAvailabilityAvailable",
    });
    this.#send(client, "_rpc_reportConnectedApplicationList:", { WIRApplicationDictionaryKey: apps });
    this.#send(client, "_rpc_reportConnectedDriverList:", { WIRDriverDictionaryKey: {} });
  }

  /** A page takes one debugger, and ignores a second. */
  #attach(client: Client, app: InspectableApp, view: WebView, sender: string) {
    if (this.#debuggers.has(view)) return;
    this.#debuggers.set(view, client);
    this.listingChanged(app);
    view.relay.connect((json) =>
      this.#send(client, "_rpc_applicationSentData:", {
        WIRApplicationIdentifierKey: app.id,
        WIRDestinationKey: sender,
        WIRMessageDataKey: Buffer.from(json),
      }),
    );
  }

  #detach(view: WebView) {
    this.#debuggers.delete(view);
    view.relay.disconnect();
    for (const app of this.#apps) if (app.views.has(view)) this.listingChanged(app);
  }

  #sendListing(client: Client, app: InspectableApp) {
    if (!this.#apps.has(app) || app.mute) return;
    const pages = [...app.views].map((view) => ({
      WIRPageIdentifierKey: view.id,
      WIRTypeKey: "WIRTypeWebPage",
      WIRURLKey: view.page.url,
      WIRTitleKey: view.page.title,
      ...(this.#debuggers.has(view) && { WIRConnectionIdentifierKey: this.#debuggers.get(view)!.id }),
    }));
    const scriptContext = {
      WIRPageIdentifierKey: 1,
      WIRTypeKey: "WIRTypeJavaScript",
      WIRTitleKey: "JSContext",
    };
    const entries = [scriptContext, ...pages].map((entry) => [String(entry.WIRPageIdentifierKey), entry]);
    this.#send(client, "_rpc_applicationSentListing:", {
      WIRApplicationIdentifierKey: app.id,
      WIRListingKey: Object.fromEntries(entries),
    });
  }

  #broadcast(selector: string, argument: object) {
    for (const client of this.#clients) if (client.id !== undefined) this.#send(client, selector, argument);
  }

  #send({ socket }: Client, selector: string, argument: object) {
    if (socket.writable) socket.write(encodeFrame({ __selector: selector, __argument: argument }));
  }
}
