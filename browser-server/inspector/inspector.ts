import { randomInt } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Deadline } from "../../core/deadline.ts";
import type { AtlError } from "../../core/errors.ts";
import type { InspectorChannel } from "../device.ts";
import { DocumentGone, Target, type Reply } from "./target.ts";

interface TargetInfo {
  targetId: string;
  type: string;
  isProvisional?: boolean;
  isPaused?: boolean;
}

type OuterEvent =
  | { method: "Target.targetCreated"; params: { targetInfo: TargetInfo } }
  | { method: "Target.targetDestroyed"; params: { targetId: string } }
  | { method: "Target.didCommitProvisionalTarget"; params: { newTargetId: string } }
  | { method: "Target.dispatchMessageFromTarget"; params: { targetId: string; message: string } };

interface InspectorEvents {
  /** What listeners send now reaches the target before it loads anything. */
  created: [target: Target, provisional: boolean];
  /** This target now shows the page. */
  current: [Target];
  destroyed: [Target];
  closed: [reason: AtlError];
  event: [method: string, params: unknown, target: Target];
}

/** Unwraps one page's `Target` domain, and follows the page from process to process. */
export class Inspector extends EventEmitter<InspectorEvents> {
  current: Target | undefined;
  readonly #targets = new Map<string, Target>();
  /** Targets that were already loading when the inspector attached. Each is taken as found, once it commits. */
  readonly #caughtLate = new WeakSet<Target>();
  /** WebKit sends a late reply to whoever is attached by then, so each attachment has ids of its own. */
  #lastId = randomInt(2 ** 29);
  readonly #first = new Promise<Target>((resolve, reject) =>
    this.once("current", resolve).once("closed", reject),
  );

  constructor(private readonly channel: InspectorChannel) {
    super();
    this.#first.catch(() => undefined);
    channel.on("message", (json) => this.#receive(JSON.parse(json) as OuterEvent | Reply));
    this.#transmit("Target.setPauseOnStart", { pauseOnStart: true });
  }

  /** The current target, once the page has named one. */
  async ready(deadline: Deadline): Promise<Target> {
    const first = await deadline.race(this.#first);
    return this.current ?? first;
  }

  close(reason: AtlError): void {
    this.emit("closed", reason);
    this.channel.removeAllListeners();
    this.channel.close();
    for (const target of this.#targets.values()) target.end(reason);
  }

  #transmit(method: string, params: object, id = ++this.#lastId): number {
    this.channel.send(JSON.stringify({ id, method, params }));
    return id;
  }

  #receive(message: OuterEvent | Reply): void {
    if ("id" in message) {
      // A wrapper shares its id with the command inside, so its failure is that command's.
      if (message.error) for (const target of this.#targets.values()) target.settle(message);
      return;
    }
    switch (message.method) {
      case "Target.dispatchMessageFromTarget":
        return this.#dispatch(message.params.targetId, message.params.message);
      case "Target.targetCreated":
        return this.#add(message.params.targetInfo);
      case "Target.didCommitProvisionalTarget":
        return this.#makeCurrent(message.params.newTargetId);
      case "Target.targetDestroyed":
        return this.#remove(message.params.targetId);
    }
  }

  #dispatch(targetId: string, json: string): void {
    const target = this.#targets.get(targetId);
    if (!target) return;
    const message = JSON.parse(json) as Reply | { method: string; params: unknown };
    if ("id" in message) target.settle(message);
    else this.emit("event", message.method, message.params, target);
  }

  #add({ targetId, type, isProvisional = false, isPaused }: TargetInfo): void {
    if (type === "page") {
      const target = new Target(targetId, (method, params) => {
        const id = ++this.#lastId;
        const message = JSON.stringify({ id, method, params });
        return this.#transmit("Target.sendMessageToTarget", { targetId, message }, id);
      });
      this.#targets.set(targetId, target);
      if (isProvisional && !isPaused) this.#caughtLate.add(target);
      else this.emit("created", target, isProvisional);
      if (!isProvisional) this.#makeCurrent(targetId);
    }
    if (isPaused) this.#transmit("Target.resume", { targetId });
  }

  #makeCurrent(targetId: string): void {
    const target = this.#targets.get(targetId);
    if (!target) return;
    if (this.#caughtLate.delete(target)) this.emit("created", target, false);
    this.current = target;
    this.emit("current", target);
  }

  #remove(targetId: string): void {
    const target = this.#targets.get(targetId);
    if (!target) return;
    this.#targets.delete(targetId);
    target.end(new DocumentGone());
    this.emit("destroyed", target);
  }
}
