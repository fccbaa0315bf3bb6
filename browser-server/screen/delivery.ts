/** Real input goes round by the device, so only the page can say that it arrived. */
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { InputRequest, RealInput, TouchedPage } from "../device.ts";
import { DocumentGone, ignoringDeparture } from "../inspector/target.ts";
import type { InputSort, Receipt } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import type { PageFrame } from "./page-frame.ts";
import { inward, place } from "./placement.ts";

/** The page's own time to hear input: a busy page does not use it up, as its timers wait too. */
const receiptMs = 3000;
/** A pointer that is already at the place gives no event. */
const hoverReceiptMs = 300;

export interface Delivery {
  request: InputRequest;
  frame: PageFrame;
  sort: InputSort;
  /** The element that a tap is meant for. */
  key?: string;
}

function framesAround({ owner }: PageFrame): PageFrame[] {
  return owner ? [owner.parent, ...framesAround(owner.parent)] : [];
}

function touched(tab: Tab, frame: PageFrame, deadline: Deadline): TouchedPage {
  const top = framesAround(frame).at(-1) ?? frame;
  return {
    evaluate: (expression, within) => tab.evaluate(expression, within),
    layRuler: (label, place) => top.call("layRuler", [label, place], deadline),
    removeRuler: () => top.call("removeRuler", [], deadline),
    viewAtRest: () => top.call("viewAtRest", [], deadline).catch(ignoringDeparture),
  };
}

/** The frame's receipt, or else that of a page around it, which has kept the tap from its own elements. */
async function receiptOf(
  frame: PageFrame,
  around: PageFrame[],
  maxMs: number,
  deadline: Deadline,
): Promise<Receipt> {
  const hear = async (hearer: PageFrame): Promise<Receipt> =>
    (await hearer.call("receipt", [maxMs], deadline).catch(ignoringDeparture)) ?? {
      received: true,
      departed: true,
    };
  const own = hear(frame);
  const strays = around.map(async (outer) =>
    (await hear(outer)).intercepted ? { received: true, intercepted: "the page around its frame" } : own,
  );
  const receipt = await Promise.race([own, ...strays]);
  await Promise.all(
    around.map((outer) => outer.call("expectNothing", [], deadline).catch(ignoringDeparture)),
  );
  return receipt;
}

/** A frame that cannot be read takes input without a word. */
async function wentToUnreadFrame({ request, frame }: Delivery, deadline: Deadline): Promise<boolean> {
  const point = "point" in request ? request.point : undefined;
  const slot = frame.call("frameAt", [point && inward(await place(frame, deadline), point)], deadline);
  return Boolean(await slot.catch(ignoring("stale_ref")));
}

/** Sends real input, and fails with `input_lost` unless the page hears it. */
export async function deliver(tab: Tab, delivery: Delivery, deadline: Deadline): Promise<Receipt> {
  const { request, frame, sort, key } = delivery;
  const isHover = request.type === "hover";
  const around = key === undefined ? [] : framesAround(frame);
  const { interruptions } = frame.activity;
  interruptions.leftUntouched = false;
  await Promise.all([
    frame.call("expectInput", [sort, key], deadline),
    ...around.map((outer) => outer.call("expectInput", ["blank"], deadline)),
  ]);
  const wasLeaving = tab.navigation.phase === "requesting";
  let receipt: Receipt = { received: true, departed: true };
  const received = async (): Promise<void> => {
    receipt = await receiptOf(frame, around, isHover ? hoverReceiptMs : receiptMs, deadline);
  };
  const input = tab.page.input as RealInput;
  const sent = tab.guard(input.send(request, received, touched(tab, frame, deadline), deadline), deadline);
  await interruptions.watching(sent, ({ awaitsInput }) => awaitsInput, deadline);
  // A page that goes is taken to have got the input, unless it says otherwise or was going anyway.
  if (receipt.departed && !isHover && (wasLeaving || interruptions.leftUntouched)) throw new DocumentGone();
  if (receipt.received || isHover || (await wentToUnreadFrame(delivery, deadline))) return receipt;
  throw new AtlError(
    "input_lost",
    "The input was sent, but the page never received it.",
    'Look with `observe`; `input: "dom"` sends page events instead.',
  );
}
