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
  #target: string | undefined;
  #provisional: { targetId: string; type: string; isPaused?: boolean } | undefined;
  #suspended = false;
  /** What waits for the attachment, or for a suspended page to run again. */
  readonly #held: (() => void)[] = [];
  readonly #enabled = new Set<string>();
  #lastOwnId = firstOwnId;
  readonly #ownCalls = new Map<number, (value: any) => void>();

  constructor(
    page: DevicePage,
    /** Goes before the debugger's own bootstrap script, and so before the page can replace built-ins. */
    private readonly prelude: () => string,
  ) {
    super();
    page.on("closed", () => this.#abandonOwnCalls());
    void withDeadline((deadline) => page.attach(deadline)).then((channel) => {
      this.#channel = channel?.on("message", (json) => this.#fromWebKit(json));
    });
  }

  connect(client: (json: string) => void) {
    const connected = () => {
      this.#client = client;
      this.#announce({ targetId: this.#target, type: "page" });
      if (this.#provisional) this.#announce({ ...this.#provisional, isPaused: false });
    };
    // The app, not the page's process, names the targets, so a suspended page has them too.
    if (this.#target) connected();
    else this.#whenRunning(connected);
  }

  /** WebKitGTK ignores an attachment that closely follows a detachment, so this only undoes what the debugger set up. */
  disconnect() {
    this.#client = undefined;
    this.#resumeUnattended();
    this.#whenRunning(() => {
      this.#sendOuter(++this.#lastOwnId, "Target.setPauseOnStart", { pauseOnStart: false });
      this.#sendOwn(++this.#lastOwnId, "Page.setBootstrapScript", {});
      for (const domain of this.#enabled) this.#sendOwn(++this.#lastOwnId, `${domain}.disable`, {});
      this.#enabled.clear();
    });
  }

  setSuspended(suspended: boolean) {
    this.#suspended = suspended;
    this.#flush();
  }

  receive(json: string) {
    this.#whenRunning(() => {
      const { id, method, params } = JSON.parse(json);
      const inner = method === "Target.sendMessageToTarget" && JSON.parse(params.message);
      if (inner.method?.endsWith(".enable")) this.#enabled.add(inner.method.split(".")[0]);
      if (inner.method === "Page.setBootstrapScript" && inner.params.source) {
        inner.params.source = `if (window === top) ${this.prelude()};\n${inner.params.source}`;
        params.message = JSON.stringify(inner);
      }
      if (!missingOnIos.has(inner.method)) return this.#sendOuter(id, method, params);
      const error = { code: -32601, message: `'${inner.method}' was not found` };
      const reply = { targetId: params.targetId, message: JSON.stringify({ id: inner.id, error }) };
      this.#client?.(JSON.stringify({ id, result: {} }));
      this.#client?.(JSON.stringify({ method: "Target.dispatchMessageFromTarget", params: reply }));
    });
  }

  /** Gives `undefined` if the page goes away first. Runs before anything that the debugger sends later. */
  evaluate(expression: string): Promise<any> {
    const id = ++this.#lastOwnId;
    const params = { expression, returnByValue: true, doNotPauseOnExceptionsAndMuteConsole: true };
    this.#whenRunning(() => this.#sendOwn(id, "Runtime.evaluate", params));
    return new Promise((resolve) => this.#ownCalls.set(id, resolve));
  }

  #sendOwn(id: number, method: string, params: object) {
    const wrapped = { targetId: this.#target, message: JSON.stringify({ id, method, params }) };
    this.#sendOuter(id, "Target.sendMessageToTarget", wrapped);
  }

  #sendOuter(id: number, method: string, params: object) {
    this.#channel!.send(JSON.stringify({ id, method, params }));
  }

  /** WebKit holds a new process back only for as long as the debugger is there. */
  #resumeUnattended() {
    if (!this.#client && this.#provisional?.isPaused)
      this.#sendOuter(++this.#lastOwnId, "Target.resume", { targetId: this.#provisional.targetId });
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
    if (method === "Target.targetCreated") {
      this.#announce(params.targetInfo);
      if (params.targetInfo.isProvisional) this.#provisional = params.targetInfo;
      else this.#retarget(params.targetInfo.targetId);
      return this.#resumeUnattended();
    }
    if (method === "Target.dispatchMessageFromTarget") {
      const inner = JSON.parse(params.message);
      if (inner.id > firstOwnId) return this.#settleOwnCall(inner.id, inner.result?.result?.value);
      if (inner.method === "Page.frameNavigated" && !inner.params.frame.parentId) this.emit("document");
    } else if (method === "Target.didCommitProvisionalTarget") {
      this.#abandonOwnCalls();
      this.#retarget(params.newTargetId);
    }
    if ((params?.newTargetId ?? params?.targetId) === this.#provisional?.targetId && !params?.message)
      this.#provisional = undefined;
    this.#client?.(json);
  }

  /** From iOS 26, a target for the page's main frame comes first. */
  #announce(page: { targetId: string | undefined; type: string; isPaused?: boolean }) {
    for (const targetInfo of [{ targetId: `frame-${page.targetId}`, type: "frame" }, page])
      this.#client?.(JSON.stringify({ method: "Target.targetCreated", params: { targetInfo } }));
  }

  #retarget(targetId: string) {
    const held = this.#held.splice(0);
    this.#target = targetId;
    this.emit("document");
    this.#held.push(...held);
    this.#flush();
  }

  #abandonOwnCalls() {
    for (const id of this.#ownCalls.keys()) this.#settleOwnCall(id, undefined);
  }

  #settleOwnCall(id: number, value: unknown) {
    this.#ownCalls.get(id)?.(value);
    this.#ownCalls.delete(id);
  }
}
