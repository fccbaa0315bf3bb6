import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import type { Deadline } from "../core/deadline.ts";
import { AtlError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { Queue } from "../core/queue.ts";
import type { Settings } from "../core/settings.ts";
import { HostLink } from "./host-link.ts";
import { InspectorSocket, type InspectorAddress } from "./inspector/socket.ts";
import { TargetIds } from "./inspector/target-ids.ts";
import type { XTest } from "./input/xtest.ts";
import type { HostMethod, HostParams, HostResult, HostStarted } from "./messages.ts";
import { Processes } from "./processes.ts";
import { WebKitProfile } from "./profile.ts";

/** The host answers in milliseconds, whatever its pages do. */
const hostPatienceMs = 20_000;

/** A free port on a loopback address that no page could guess. */
export async function secretAddress(): Promise<InspectorAddress> {
  const host = [127, randomInt(1, 255), randomInt(256), randomInt(1, 255)].join(".");
  const server = createServer().listen(0, host);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  server.close();
  return { host, port };
}

/** One run of WebKitGTK, from its start until any part of it is lost. */
export class Browser {
  /** All tabs share one pointer and keyboard. */
  readonly inputQueue = new Queue();
  /** Resolves with the cause when the run is over. */
  readonly ended: Promise<string>;
  readonly #processes: Processes;
  readonly #link: HostLink;
  readonly #profiles = new Map<number, WebKitProfile>();
  readonly #started: Promise<{ about: HostStarted; socket: InspectorSocket }>;
  readonly #waiting = new Set<(error: AtlError) => void>();
  #lost: AtlError | undefined;
  #xtest: Promise<XTest> | undefined;
  #frontPage: number | undefined;
  #lastProfileId = 0;
  #isUp = false;
  #end: (cause: string) => void = () => {};

  constructor(
    address: InspectorAddress,
    readonly settings: Settings,
  ) {
    this.#processes = new Processes(address, {
      downloadFolder: join(settings.home, "downloads"),
      maxDownloadBytes: limits.downloadBytes,
      vetNavigations: settings.allowedDomains.length > 0,
      maxPages: limits.tabs,
    });
    const ids = new TargetIds();
    this.#link = new HostLink(this.#processes.host).on("page", (event) => {
      if (event.event === "opened" || event.event === "closed") ids[event.event](event.page);
      for (const profile of this.#profiles.values()) profile.receive(event);
    });
    this.#started = new Promise((resolve) => {
      this.#link.once("started", (about) => {
        const socket = new InspectorSocket(address, ids).on("close", () =>
          this.#closed("The inspector's socket"),
        );
        resolve({ about, socket });
      });
    });
    const ended = new Promise<string>((resolve) => (this.#end = resolve));
    this.ended = Promise.race([ended, this.#processes.ended]).then((cause) => this.#lose(cause));
  }

  /** Gives the first profile, with its first page, and what the host says of itself. */
  async start(deadline: Deadline): Promise<{ profile: WebKitProfile; about: HostStarted; sealed: boolean }> {
    const profile = this.newProfile();
    // The request waits in the pipe, so that the host never waits for ATL, which is busy loading.
    const { id: page } = await profile.openPage({ focus: true }, deadline);
    const { about, socket } = await this.#started;
    await this.during(
      Promise.all([socket.targetOf(page, deadline.signal), this.present(page, deadline)]),
      deadline,
    );
    this.#isUp = true;
    return { profile, about, sealed: await this.request("sealInspector", {}, deadline) };
  }

  get lastOutput(): string {
    return this.#processes.lastOutput;
  }

  newProfile(): WebKitProfile {
    const profile = new WebKitProfile(++this.#lastProfileId, this);
    this.#profiles.set(profile.id, profile);
    return profile;
  }

  async closeProfile(profile: number): Promise<void> {
    await Promise.race([this.#link.request("closeProfile", { profile }), this.ended]);
    this.#profiles.delete(profile);
  }

  /** The work's outcome, unless the deadline passes or the browser is lost first. */
  during<T>(work: Promise<T>, deadline: Deadline): Promise<T> {
    return deadline.race(
      new Promise((resolve, reject) => {
        if (this.#lost) reject(this.#lost);
        this.#waiting.add(reject);
        void work.then(resolve, reject).finally(() => this.#waiting.delete(reject));
      }),
    );
  }

  async request<M extends HostMethod>(
    method: M,
    params: HostParams<M>,
    deadline: Deadline,
  ): Promise<HostResult<M>> {
    deadline.check();
    const giveUp = (): void => this.#end("The WebKit host stopped responding");
    const stuck = this.#isUp ? setTimeout(giveUp, hostPatienceMs).unref() : undefined;
    return this.during(
      this.#link.request(method, params).finally(() => clearTimeout(stuck)),
      deadline,
    );
  }

  decide(ticket: number, allow: boolean): void {
    void this.#link.request("decide", { ticket, allow });
  }

  async socket(): Promise<InspectorSocket> {
    return (await this.#started).socket;
  }

  /** Hold `inputQueue` for this. */
  async present(page: number, deadline: Deadline): Promise<void> {
    if (this.#frontPage === page) return;
    this.#frontPage = undefined;
    await this.request("present", { page }, deadline);
    this.#frontPage = page;
  }

  xtest(deadline: Deadline): Promise<XTest> {
    this.#xtest ??= Promise.all([import("./input/xtest.ts"), this.#started]).then(([{ XTest }, { about }]) =>
      XTest.connect(about.display, this.#processes.cookie, () => this.#closed("The X connection")),
    );
    return this.during(this.#xtest, deadline);
  }

  async close(): Promise<void> {
    this.#end("ATL closed the browser");
    await this.ended;
    await this.#processes.stop();
  }

  /** A process that dies takes its sockets along, and its own exit is the better explanation. */
  #closed(connection: string): void {
    setTimeout(() => this.#end(`${connection} closed`), 100).unref();
  }

  #lose(cause: string): string {
    this.#lost = new AtlError("device_lost", `${cause}.`, "The next command starts the browser again.");
    for (const profile of this.#profiles.values()) profile.emit("lost", cause);
    for (const reject of this.#waiting) reject(this.#lost);
    void this.#started.then(({ socket }) => socket.close());
    void this.#processes.stop();
    return cause;
  }
}
