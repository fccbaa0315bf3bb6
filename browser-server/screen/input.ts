import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { KeyStroke } from "../../core/screen/keys.ts";
import type { Point } from "../../core/screen/model.ts";
import type { Gesture, InputKind, InputOptions, TapOptions } from "../../core/screen/screen.ts";
import type { InputRequest } from "../device.ts";
import { GoneBeforeScript, ignoringDeparture } from "../inspector/target.ts";
import type { PageApi, Receipt } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import { deliver, type Delivery } from "./delivery.ts";
import type { Method, PageFrame, Returned } from "./page-frame.ts";
import type { Performer } from "./performer.ts";
import { inward, place } from "./placement.ts";
import type { Reader } from "./reader.ts";
import { about, type Refs } from "./refs.ts";

const noClick =
  'The page got the touch, but Safari made no click of it: it was taken for a hover, or nothing there seems clickable. Tap again, or use `input: "dom"`.';

/** Sends input: the device's own where it has that kind and the caller allows it, else page events. */
export class Input {
  constructor(
    private readonly tab: Tab,
    private readonly parts: { refs: Refs; reader: Reader; performer: Performer },
    private readonly defaultKind: InputKind,
  ) {}

  isReal(type: InputRequest["type"], { input = this.defaultKind }: InputOptions): boolean {
    return input === "real" && (this.tab.page.input?.supports.has(type) ?? false);
  }

  /** Input made in the page. Undefined if it set off a navigation before the page could answer. */
  async inPage<M extends Method>(
    frame: PageFrame,
    method: M,
    args: Parameters<PageApi[M]>,
    deadline: Deadline,
  ): Promise<Returned<M> | undefined> {
    this.parts.performer.used ??= "dom";
    return frame.act(method, args, deadline).catch((error: unknown) => {
      if (error instanceof GoneBeforeScript) throw error;
      return ignoringDeparture(error);
    });
  }

  async tap(point: Point, options: TapOptions, deadline: Deadline): Promise<void> {
    const { count = 1, button = "left", holdMs = 0, ref } = options;
    const home = ref === undefined ? undefined : this.parts.refs.homeOf(ref);
    const placed = await (home ? place(home.frame, deadline) : this.parts.reader.frameAt(point, deadline));
    if (!this.isReal("tap", options)) {
      const tap = { point: inward(placed, point), count, button, holdMs };
      return about(ref ?? "The point", this.inPage(placed.frame, "tap", [tap, home?.key], deadline));
    }
    const sort = count === 2 ? "doubleTap" : button === "right" ? "rightTap" : "tap";
    const request = { type: "tap", point, count, button, holdMs } as const;
    const delivery = { request, frame: placed.frame, sort, key: home?.key } as const;
    const { intercepted, unclicked } = await this.#send(delivery, deadline);
    if (unclicked && intercepted === undefined) this.tab.note(noClick);
    if (intercepted === undefined) return;
    throw new AtlError(
      "not_actionable",
      `${ref} moved or was covered by ${intercepted} just as it was tapped, so the tap was held back.`,
      "Nothing was clicked. Try again.",
    );
  }

  async hover(point: Point, options: InputOptions, deadline: Deadline): Promise<void> {
    const placed = await this.parts.reader.frameAt(point, deadline);
    if (this.isReal("hover", options))
      await this.#send({ request: { type: "hover", point }, frame: placed.frame, sort: "hover" }, deadline);
    else await this.inPage(placed.frame, "hover", [inward(placed, point)], deadline);
  }

  async press(stroke: KeyStroke, options: InputOptions, deadline: Deadline): Promise<void> {
    const { frame } = await this.parts.reader.frameAt(undefined, deadline);
    if (this.isReal("key", options))
      await this.#send({ request: { type: "key", stroke }, frame, sort: "key" }, deadline);
    else await this.inPage(frame, "press", [stroke], deadline);
  }

  async gesture(gesture: Gesture, options: InputOptions, deadline: Deadline): Promise<void> {
    const placed = await this.parts.reader.frameAt(
      gesture.type === "pinch" ? gesture.centre : gesture.from,
      deadline,
    );
    const { durationMs } = gesture;
    if (this.isReal(gesture.type, options)) {
      const { stuck } = await this.#send(
        { request: gesture, frame: placed.frame, sort: "gesture" },
        deadline,
      );
      if (!stuck || gesture.type === "pinch") return;
      const release = { type: "tap", point: gesture.from, count: 1, button: "left", holdMs: 0 } as const;
      await this.#send({ request: release, frame: placed.frame, sort: "blank" }, deadline);
    } else if (gesture.type !== "pinch") {
      const stroke = { from: inward(placed, gesture.from), to: inward(placed, gesture.to), durationMs };
      await this.inPage(placed.frame, gesture.type, [stroke], deadline);
    } else {
      const handled = await this.inPage(
        placed.frame,
        "pinch",
        [inward(placed, gesture.centre), gesture.scale, durationMs],
        deadline,
      );
      if (handled !== false) return;
      throw new AtlError(
        "unsupported",
        "The page did nothing with the pinch, and page events cannot zoom the browser.",
        "Zooming needs real input on iOS.",
      );
    }
  }

  #send(delivery: Delivery, deadline: Deadline): Promise<Receipt> {
    this.parts.performer.used = "real";
    return deliver(this.tab, delivery, deadline);
  }
}
