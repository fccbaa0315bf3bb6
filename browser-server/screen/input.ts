import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { KeyStroke } from "../../core/screen/keys.ts";
import type { Point } from "../../core/screen/model.ts";
import type { Gesture, InputKind, InputOptions, TapOptions } from "../../core/screen/screen.ts";
import type { InputRequest, RealInput, TouchedPage } from "../device.ts";
import { DocumentGone, GoneBeforeScript } from "../inspector/target.ts";
import type { InputSort, PageApi, Receipt } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Method, PageFrame, Returned } from "./page-frame.ts";
import type { Performer } from "./performer.ts";
import { inward, place, type Placed } from "./placement.ts";
import type { Reader } from "./reader.ts";
import { about, type Refs } from "./refs.ts";

/** The page's own time to hear input: a busy page does not use it up, as its timers wait too. */
const receiptMs = 3000;
/** A pointer that is already at the place gives no event. */
const hoverReceiptMs = 300;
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
    deadline.acting();
    this.parts.performer.used ??= "dom";
    return frame.call(method, args, deadline).catch((error: unknown) => {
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
    const { intercepted, unclicked } = await this.#send(request, placed, [sort, home?.key], deadline);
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
      await this.#send({ type: "hover", point }, placed, ["hover"], deadline);
    else await this.inPage(placed.frame, "hover", [inward(placed, point)], deadline);
  }

  async press(stroke: KeyStroke, options: InputOptions, deadline: Deadline): Promise<void> {
    const placed = await this.parts.reader.frameAt(undefined, deadline);
    if (this.isReal("key", options)) await this.#send({ type: "key", stroke }, placed, ["key"], deadline);
    else await this.inPage(placed.frame, "press", [stroke], deadline);
  }

  async gesture(gesture: Gesture, options: InputOptions, deadline: Deadline): Promise<void> {
    const placed = await this.parts.reader.frameAt(
      gesture.type === "pinch" ? gesture.centre : gesture.from,
      deadline,
    );
    const { durationMs } = gesture;
    if (this.isReal(gesture.type, options)) {
      const { stuck } = await this.#send(gesture, placed, ["gesture"], deadline);
      if (!stuck || gesture.type === "pinch") return;
      const release = { type: "tap", point: gesture.from, count: 1, button: "left", holdMs: 0 } as const;
      await this.#send(release, placed, ["blank"], deadline);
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

  async #send(
    request: InputRequest,
    { frame }: Placed,
    expected: [InputSort, string?],
    deadline: Deadline,
  ): Promise<Receipt> {
    const { tab } = this;
    const isHover = request.type === "hover";
    await frame.call("expectInput", expected, deadline);
    const wasLeaving = tab.navigation.phase === "requesting";
    let receipt: Receipt = { received: true, departed: true };
    const received = async (): Promise<void> => {
      const heard = frame.call("receipt", [isHover ? hoverReceiptMs : receiptMs], deadline);
      receipt = (await heard.catch(ignoringDeparture)) ?? receipt;
    };
    const page = touched(tab, frame, deadline);
    this.parts.performer.used = "real";
    await tab.guard((tab.page.input as RealInput).send(request, received, page, deadline), deadline);
    // A page that goes is taken to have got the input, unless it was going anyway.
    if (receipt.departed && !isHover && wasLeaving) throw new DocumentGone();
    // A frame that cannot be read takes input without a word.
    const isUnheard = async (): Promise<boolean> => {
      const point = "point" in request ? request.point : undefined;
      const slot = frame.call("frameAt", [point && inward(await place(frame, deadline), point)], deadline);
      return Boolean(await slot.catch(ignoring("stale_ref")));
    };
    if (receipt.received || isHover || (await isUnheard())) return receipt;
    throw new AtlError(
      "input_lost",
      "The input was sent, but the page never received it.",
      'Look with `observe`; `input: "dom"` sends page events instead.',
    );
  }
}

function touched(tab: Tab, frame: PageFrame, deadline: Deadline): TouchedPage {
  if (frame.owner) return touched(tab, frame.owner.parent, deadline);
  return {
    evaluate: (expression, within) => tab.evaluate(expression, within),
    layRuler: (label, place) => frame.call("layRuler", [label, place], deadline),
    removeRuler: () => frame.call("removeRuler", [], deadline),
    viewAtRest: () => frame.call("viewAtRest", [], deadline).catch(ignoringDeparture),
  };
}

function ignoringDeparture(error: unknown): undefined {
  if (error instanceof DocumentGone) return undefined;
  throw error;
}
