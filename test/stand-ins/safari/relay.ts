import { EventEmitter } from "node:events";
import type { DevicePage, InspectorChannel } from "../../../browser-server/device.ts";
import { withDeadline } from "./deadline.ts";

/** Commands that WebKitGTK has and iOS lacks. */
const missingOnIos = new Set(["Page.navigate", "Page.setScreenSizeOverride"]);
/** Far above any client's ids. */
const firstOwnId = 1_000_000_000;

/** The protocol of one WebKitGTK page as iOS would speak it, shared between a debugger and the stand-in itself. */
export class Relay extends EventEmitter<{ document: [] }> {
  #client: ((json: string) => void) | undefined;
  #channel: InspectorChannel | undefined;
  #attaching: Promise<void> | undefined;
  #target: string | undefined;
  #suspended = false;
  /** What waits for the attachment, or for a suspended page to run again. */
  #held: (() => void)[] = [];
  #lastOwnId = firstOwnId;
  readonly #ownCalls = new Map<number, (value: any) => void>();

  constructor(private readonly page: DevicePage) {
    super();
  }

  /** Each debugger gets a fresh attachment, with no domain enabled. */
  connect(client: (json: string) => void) {
    this.disconnect();
    this.#client = client;
    this.#attach();
  }

  disconnect() {
    this.#client = undefined;
    this.#held = [];
    this.#detach();
  }

  setSuspended(suspended: boolean) {
    this.#suspended = suspended;
    this.#flush();
  }

  receive(json: string) {
    this.#whenRunning(() => {
      const { id, method, params } = JSON.parse(json);
      const inner = method === "Target.sendMessageToTarget" && JSON.parse(params.message);
      if (!missingOnIos.has(inner.method)) return this.#channel!.send(json);
      const error = { code: -32601, message: `'${inner.method}' was not found` };
      const reply = { targetId: params.targetId, message: JSON.stringify({ id: inner.id, error }) };
      this.#client?.(JSON.stringify({ id, result: {} }));
      this.#client?.(JSON.stringify({ method: "Target.dispatchMessageFromTarget", params: reply }));
    });
  }

  /** Gives `undefined` if the page goes away first. Runs before anything that the debugger sends later. */
  evaluate(expression: string): Promise<any> {
    this.#attach();
    const id = ++this.#lastOwnId;
    const params = { expression, returnByValue: true, doNotPauseOnExceptionsAndMuteConsole: true };
    const message = JSON.stringify({ id, method: "Runtime.evaluate", params });
    this.#whenRunning(() => {
      const wrapper = {
        id,
        method: "Target.sendMessageToTarget",
        params: { targetId: this.#target, message },
      };
      this.#channel!.send(JSON.stringify(wrapper));
    });
    return new Promise((resolve) => this.#ownCalls.set(id, resolve));
  }

  #attach() {
    this.#attaching ??= withDeadline((deadline) => this.page.attach(deadline)).then((channel) => {
      if (!channel) return;
      this.#channel = channel.on("message", (json) => this.#fromWebKit(json));
    });
  }

  #detach() {
    this.#abandonOwnCalls();
    // An attachment that is still under way is as good as new.
    if (!this.#channel) return;
    this.#channel.removeAllListeners().close();
    this.#channel = this.#attaching = this.#target = undefined;
  }

  #abandonOwnCalls() {
    for (const resolve of this.#ownCalls.values()) resolve(undefined);
    this.#ownCalls.clear();
  }

  #whenRunning(work: () => void) {
    this.#held.push(work);
    this.#flush();
  }

  #flush() {
    while (this.#target && !this.#suspended && this.#held.length > 0) this.#held.shift()!();
  }

  #fromWebKit(json: string) {
    const { id, error, method, params } = JSON.parse(json);
    if (id > firstOwnId) return error && this.#settleOwnCall(id, undefined);
    if (method === "Target.dispatchMessageFromTarget") {
      const inner = JSON.parse(params.message);
      if (inner.id > firstOwnId) return this.#settleOwnCall(inner.id, inner.result?.result.value);
      if (inner.method === "Page.frameNavigated" && !inner.params.frame.parentId) this.emit("document");
    } else if (method === "Target.targetCreated") {
      const { targetId, isProvisional } = params.targetInfo;
      const targetInfo = { targetId: `frame-${targetId}`, type: "frame" };
      this.#client?.(JSON.stringify({ method, params: { targetInfo } }));
      if (!isProvisional) this.#retarget(targetId);
    } else if (method === "Target.didCommitProvisionalTarget") {
      this.#abandonOwnCalls();
      this.#retarget(params.newTargetId);
    }
    this.#client?.(json);
  }

  #retarget(targetId: string) {
    const held = this.#held.splice(0);
    this.#target = targetId;
    this.emit("document");
    this.#held.push(...held);
    this.#flush();
  }

  #settleOwnCall(id: number, value: unknown) {
    this.#ownCalls.get(id)?.(value);
    this.#ownCalls.delete(id);
  }
}
