import { EventEmitter } from "node:events";
import type { Deadline } from "../../core/deadline.ts";
import type { AtlError } from "../../core/errors.ts";
import type { DevicePage } from "../device.ts";
import { Frames } from "../inspector/frames.ts";
import { Inspector } from "../inspector/inspector.ts";
import type { ProtocolEvents } from "../inspector/protocol.ts";
import type { Target } from "../inspector/target.ts";
import { startScript } from "./page-script.ts";

interface AttachmentEvents {
  /** What listeners post reaches the target before it loads anything. */
  created: [Target];
  provisional: [Target];
  /** The first target, which may hold documents already. */
  attached: [Target];
  destroyed: [Target];
  /** The current target, or a frame or context of it, changed. */
  change: [];
  /** The channel closed of its own accord. */
  dropped: [];
}

/** A page's inspector connection, with each target set up and its frames followed. It can be made again. */
export class Attachment extends EventEmitter<AttachmentEvents> {
  readonly #protocol = new EventEmitter().setMaxListeners(0);
  readonly #frames = new WeakMap<Target, Frames>();
  #inspector: Inspector | undefined;
  #opening: Promise<Inspector> | undefined;

  constructor(
    private readonly page: DevicePage,
    private readonly allowedDomains: string[],
  ) {
    super();
    const follow: Attachment["onProtocol"] = (event, update) =>
      this.onProtocol(event, (params, target) => {
        update(params, target);
        // After the other listeners, so that nobody is woken to a state that is half up to date.
        queueMicrotask(() => this.emit("change"));
      });
    follow("Page.frameNavigated", ({ frame }, target) => this.framesOf(target).navigated(frame));
    follow("Page.frameDetached", ({ frameId }, target) => this.framesOf(target).detached(frameId));
    follow("Runtime.executionContextCreated", ({ context }, target) => {
      if (context.type === "normal") this.framesOf(target).contextCreated(context.frameId, context.id);
    });
  }

  get target(): Target | undefined {
    return this.#inspector?.current;
  }

  framesOf(target: Target): Frames {
    const frames = this.#frames.get(target) ?? new Frames();
    this.#frames.set(target, frames);
    return frames;
  }

  onProtocol<E extends keyof ProtocolEvents>(
    event: E,
    listener: (params: ProtocolEvents[E], target: Target) => void,
  ): () => void {
    this.#protocol.on(event, listener);
    return () => this.#protocol.off(event, listener);
  }

  /** The current target, attaching first if need be. */
  async opened(deadline: Deadline): Promise<Target> {
    return (await this.#connected(deadline)).ready(deadline);
  }

  /** WebKit announces neither the frames nor the contexts of a page out of the back-forward cache. */
  relearnFrames(target: Target, then: () => void): void {
    target.call("Page.getResourceTree", {}, ({ frameTree }) => this.framesOf(target).addTree(frameTree));
    target.post("Runtime.disable", {});
    target.call("Runtime.enable", {}, then);
  }

  close(reason: AtlError): void {
    const inspector = this.#inspector;
    this.#inspector = this.#opening = undefined;
    inspector?.close(reason);
  }

  #connected(deadline: Deadline): Promise<Inspector> {
    if (this.#opening) return deadline.join(this.#opening, () => this.#connected(deadline));
    this.#opening = this.#open(deadline).catch((error: unknown) => {
      this.#opening = undefined;
      throw error;
    });
    return deadline.race(this.#opening);
  }

  async #open(deadline: Deadline): Promise<Inspector> {
    const source = startScript(this.allowedDomains);
    const channel = await this.page.attach(deadline);
    channel.on("close", () => this.emit("dropped"));
    this.#inspector = new Inspector(channel)
      .on("created", (target, provisional) => this.#setUp(target, provisional, source))
      .on("current", () => this.emit("change"))
      .on("destroyed", (target) => this.emit("destroyed", target))
      .on("event", (method, params, target) => this.#protocol.emit(method, params, target));
    return this.#inspector;
  }

  #setUp(target: Target, provisional: boolean, source: string): void {
    target.post("Page.enable", {});
    target.post("Page.setBootstrapScript", { source });
    const frames = this.framesOf(target);
    target.call("Page.getResourceTree", {}, ({ frameTree }) => frames.addTree(frameTree));
    target.post("Network.enable", {});
    this.emit("created", target);
    if (provisional) {
      target.post("Runtime.enable", {});
      this.emit("provisional", target);
      return;
    }
    target.post("Runtime.evaluate", { expression: source });
    target.call("Runtime.enable", {}, () => {
      for (const { parentId, contextId } of frames.list())
        if (parentId !== undefined && contextId !== undefined)
          target.post("Runtime.evaluate", { expression: source, contextId });
      this.page.release?.();
    });
    this.emit("attached", target);
  }
}
