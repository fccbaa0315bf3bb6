import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import type { Reading, RefNode, ScreenNode, TextRun } from "../../core/screen/model.ts";
import type { ReadOptions } from "../../core/screen/screen.ts";
import { quoted } from "../../core/screen/text.ts";
import { DocumentGone } from "../inspector/target.ts";
import type { FrameQuery, FrameReading } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import type { PageFrame } from "./page-frame.ts";
import {
  atTop,
  boxOutward,
  descend,
  isTooDeep,
  nested,
  nodeOutward,
  place,
  withDescendants,
  type Placed,
} from "./placement.ts";
import { about, type Refs } from "./refs.ts";

const maxAttempts = 20;

/** Reads a tab's frames, and puts their parts together in the top viewport's coordinates. */
export class Reader {
  /** The last reading of each frame's screen; the page says when it still holds. */
  readonly #latest = new WeakMap<PageFrame, { asked: string; reading: FrameReading }>();
  /** The version that the top frame has just told a call still holds. It is good for that call's next read. */
  readonly #vouched = new WeakMap<Deadline, string | undefined>();
  readonly #composed = new WeakMap<FrameReading, Reading>();

  constructor(
    private readonly tab: Tab,
    private readonly top: PageFrame,
    private readonly refs: Refs,
  ) {}

  /** Looks again if the page navigates in the middle of a look. */
  async steadily<T>(deadline: Deadline, look: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await look();
      } catch (error) {
        if (!(error instanceof DocumentGone) || attempt === maxAttempts) throw error;
        await this.tab.until(() => this.tab.navigation.phase !== "parsing", deadline, 1000);
      }
    }
  }

  read({ scope, within, mentioning, everyRef, markup }: ReadOptions, deadline: Deadline): Promise<Reading> {
    const query = { scope, mentioning, everyRef, markup };
    return this.steadily(deadline, async () => {
      if (within === undefined) return this.#readTree(atTop(this.top), query, deadline);
      const { frame, key } = this.refs.homeOf(within);
      return about(within, this.#readTree(await place(frame, deadline), { ...query, within: key }, deadline));
    });
  }

  vouchFor(version: string | undefined, deadline: Deadline): void {
    this.#vouched.set(deadline, version);
  }

  async byRef(ref: string, deadline: Deadline): Promise<RefNode> {
    const { frame, key } = this.refs.homeOf(ref);
    const placed = await about(ref, place(frame, deadline));
    return nodeOutward(placed, {
      ...(await about(ref, frame.call("describe", [key, placed.view], deadline))),
      ref,
    });
  }

  bySelector(
    selector: string,
    limit: number,
    deadline: Deadline,
  ): Promise<{ nodes: RefNode[]; total: number }> {
    return this.steadily(deadline, async () => {
      const found: RefNode[] = [];
      let total = 0;
      for (const placed of await this.allFrames(deadline)) {
        const part = await placed.frame.call("select", [selector, limit, placed.view], deadline);
        found.push(...part.nodes.map((node) => nodeOutward(placed, this.refs.adopt(node, placed.frame))));
        total += part.total;
      }
      const nodes = found.toSorted((a, b) => Number(a.unreachable ?? 0) - Number(b.unreachable ?? 0));
      return { nodes: nodes.slice(0, limit), total };
    });
  }

  focused(deadline: Deadline): Promise<RefNode | undefined> {
    return this.steadily(deadline, async () => {
      const placed = await this.frameAt(undefined, deadline);
      const node = await placed.frame.call("focused", [placed.view], deadline);
      return node ? nodeOutward(placed, this.refs.adopt(node, placed.frame)) : undefined;
    });
  }

  textRuns(deadline: Deadline): Promise<TextRun[]> {
    return this.steadily(deadline, async () => {
      const parts = (await this.allFrames(deadline)).map(async (placed) => {
        const runs = await placed.frame.call("textRuns", [], deadline);
        return runs.map(({ text, box }) => ({ text, box: boxOutward(placed, box) }));
      });
      return (await Promise.all(parts)).flat();
    });
  }

  async allFrames(deadline: Deadline): Promise<Placed[]> {
    return this.#hasFrames() ? withDescendants(atTop(this.top), deadline) : [atTop(this.top)];
  }

  async frameAt(point: Parameters<typeof descend>[1], deadline: Deadline): Promise<Placed> {
    return this.#hasFrames() ? descend(atTop(this.top), point, deadline) : atTop(this.top);
  }

  #hasFrames(): boolean {
    return this.tab.frames().length !== 1;
  }

  async #readFrame({ frame, view }: Placed, query: FrameQuery, deadline: Deadline): Promise<FrameReading> {
    const latest = this.#latest.get(frame);
    const asked = JSON.stringify(query);
    const vouched = this.#vouched.get(deadline);
    this.#vouched.delete(deadline);
    if (latest?.asked === asked && latest.reading.version === vouched) return latest.reading;
    const reading = await frame.call("read", [{ ...query, view }, latest?.reading.version], deadline);
    if (!reading) return latest?.reading as FrameReading;
    reading.url &&= this.tab.session.hub.passwords.hideInUrl(reading.url);
    for (const node of reading.nodes) this.refs.adopt(node, frame);
    if (query.scope === "screen") this.#latest.set(frame, { asked, reading });
    return reading;
  }

  async #readTree(placed: Placed, query: FrameQuery, deadline: Deadline): Promise<Reading> {
    const part = await this.#readFrame(placed, query, deadline);
    const unchanged = this.#composed.get(part);
    if (unchanged) return unchanged;

    const { frames, version: _version, ...own } = part;
    const pieces: ScreenNode[][] = [];
    const gaps = [...own.gaps];
    const outward = (nodes: ScreenNode[]): ScreenNode[] => nodes.map((node) => nodeOutward(placed, node));
    let done = 0;
    for (const slot of frames) {
      const child = isTooDeep(placed) ? undefined : await placed.frame.child(slot.key, deadline);
      const inner =
        child &&
        (await this.#readTree(nested(placed, slot, child), { ...query, within: undefined }, deadline).catch(
          ignoring("stale_ref", "unreadable_screen", "script_error"),
        ));
      pieces.push(outward(own.nodes.slice(done, slot.index)));
      done = slot.index;
      pieces.push(inner?.nodes.map((node) => ({ ...node, depth: node.depth + slot.depth })) ?? []);
      gaps.push(...(inner?.gaps ?? [`The frame ${quoted(slot.name)} could not be read.`]));
    }
    const reading = { ...own, nodes: [...pieces, outward(own.nodes.slice(done))].flat(), gaps };
    if (frames.length === 0 && placed.depth === 0) this.#composed.set(part, reading);
    return reading;
  }
}
