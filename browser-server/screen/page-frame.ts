import { randomUUID } from "node:crypto";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import { DocumentGone } from "../inspector/target.ts";
import type { Call, Interruption, PageApi, Reply } from "../page/protocol.ts";
import { pageScript } from "../tabs/page-script.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Interruptions } from "./interruptions.ts";

export type Method = keyof PageApi;
export type Returned<M extends Method> = Awaited<ReturnType<PageApi[M]>>;

/** These stand for a person's input, so the page may do what needs a user's gesture. */
const gestures = new Set<Method>(["tap", "press", "enter", "choose", "paste", "upload", "focus", "evaluate"]);

const waits = new Set<Method>(["receipt", "settle", "staysQuiet", "nextChange", "viewAtRest"]);

/** The action under way in a tab, and the frames that it has reached. */
export interface Activity {
  action: number;
  frames: Set<PageFrame>;
  readonly interruptions: Interruptions;
}

let calls = 0;

/** One frame of a tab, and the way to call the page script in it. */
export class PageFrame {
  readonly #children = new Map<string, PageFrame>();

  constructor(
    private readonly tab: Tab,
    readonly activity: Activity,
    /** Missing for the top frame. `key` names the `iframe` element in the parent. */
    readonly owner?: { id: string; parent: PageFrame; key: string },
  ) {}

  async call<M extends Method>(
    method: M,
    args: Parameters<PageApi[M]>,
    deadline: Deadline,
  ): Promise<Returned<M>> {
    const { action, frames } = this.activity;
    if (action !== 0) frames.add(this);
    const given: unknown[] = args;
    const call: Call = {
      method,
      args: given.slice(0, given.findLastIndex((arg) => arg !== undefined) + 1),
      action,
      serial: ++calls,
    };
    const { value, failure } = JSON.parse(await this.#send(call, this.owner?.id, deadline)) as Reply;
    if (failure) throw new AtlError(failure.code, failure.message, failure.hint);
    return value as Returned<M>;
  }

  /** A call that is input. */
  act<M extends Method>(method: M, args: Parameters<PageApi[M]>, deadline: Deadline): Promise<Returned<M>> {
    deadline.acting();
    const outcome = this.call(method, args, deadline);
    const serial = calls;
    const cameFirst = ({ lastCall = serial }: Interruption): boolean => !this.owner && lastCall < serial;
    return this.activity.interruptions.watching(outcome, cameFirst, deadline);
  }

  /** The frame inside an `iframe` element, if a script can run in it. */
  async child(key: string, deadline: Deadline): Promise<PageFrame | undefined> {
    const frames = this.tab.frames();
    for (const [known, { owner }] of this.#children) {
      if (!frames.some(({ id }) => id === owner?.id)) this.#children.delete(known);
    }
    const known = this.#children.get(key);
    if (known) return known;

    const taken = new Set([...this.#children.values()].map(({ owner }) => owner?.id));
    const parentId = this.owner?.id ?? frames[0]?.id;
    const candidates = frames.filter((frame) => frame.parentId === parentId && frame.contextId !== undefined);
    const ids = new Map(candidates.map(({ id }) => [randomUUID() as string, id]));
    const introductions = [...ids].map(async ([token, id]) => {
      const call: Call = {
        method: "introduce",
        args: [token],
        action: this.activity.action,
        serial: ++calls,
      };
      if (!taken.has(id) || candidates.length === taken.size) await this.#send(call, id, deadline);
    });
    await Promise.all(
      introductions.map((sent) => sent.catch(ignoring("stale_ref", "script_error", "device_error"))),
    );
    const id = ids.get((await this.call("frameToken", [key], deadline)) ?? "");
    if (id === undefined) return undefined;
    const child = new PageFrame(this.tab, this.activity, { id, parent: this, key });
    this.#children.set(key, child);
    return child;
  }

  async #send(call: Call, frameId: string | undefined, deadline: Deadline): Promise<string> {
    const frame = frameId === undefined ? undefined : this.tab.frames().find(({ id }) => id === frameId);
    if (frameId !== undefined && !frame) throw new DocumentGone();
    const options = { frame, userGesture: gestures.has(call.method), waits: waits.has(call.method) };
    const expression = `typeof __atl=="function"?__atl(${JSON.stringify(JSON.stringify(call))}):0`;
    const reply = await this.tab.evaluate(expression, deadline, options);
    if (typeof reply === "string") return reply;
    // The document was there before ATL attached to it.
    return String(
      await this.tab.evaluate(`${pageScript()};${expression}`, deadline, { ...options, waits: false }),
    );
  }
}
