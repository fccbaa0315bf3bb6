import type { InputRequest, PageProbe, RealInput } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import type { Point } from "../../core/screen/model.ts";
import type { Browser } from "../browser.ts";
import { keysymsOf, shiftKeysym } from "./keysyms.ts";
import type { XTest } from "./xtest.ts";

type Tap = Extract<InputRequest, { type: "tap" }>;
type Drag = { from: Point; to: Point; durationMs: number };

const frameMs = 16;
const fewestDragSteps = 6;
/** The longest that one tab keeps the pointer and keyboard while its page takes in the input. */
const longestTurnMs = 1000;

/** Mouse and keyboard input for one page. X has no touch to offer, so no swipe or pinch. */
export class PageInput implements RealInput {
  readonly supports = new Set(["tap", "hover", "key", "drag"] as const);

  constructor(
    private readonly page: number,
    private readonly browser: Browser,
  ) {}

  async send(
    request: InputRequest,
    received: () => Promise<void>,
    probe: PageProbe,
    deadline: Deadline,
  ): Promise<void> {
    const { browser } = this;
    const x = await browser.xtest(deadline);
    const { receipt } = await browser.inputQueue.run(deadline, async () => {
      await browser.present(this.page, deadline);
      deadline.acting();
      if (request.type === "key") x.chord(keysymsOf(request.stroke), shiftKeysym);
      else if (request.type === "hover") x.move(request.point);
      else if (request.type === "tap") await this.#tap(x, request, deadline);
      else if (request.type === "drag") await this.#drag(x, request, probe, deadline);
      const receipt = received();
      // X fixes each event's window as it takes it, so only what the host keeps state for needs a longer turn.
      const isStateful = request.type === "drag" || (request.type === "tap" && request.count === 2);
      await deadline.atMost(longestTurnMs, Promise.race(isStateful ? [receipt] : [receipt, x.caughtUp()]));
      return { receipt };
    });
    await receipt;
  }

  async #tap(x: XTest, { point, count, button, holdMs }: Tap, deadline: Deadline): Promise<void> {
    if (count === 2) await this.browser.request("expectDoubleClick", { page: this.page }, deadline);
    x.move(point);
    for (let click = 0; click < count; click++) {
      x.button(button, true);
      try {
        if (holdMs > 0) await deadline.pause(holdMs);
      } finally {
        x.button(button, false);
      }
    }
  }

  async #drag(x: XTest, { from, to, durationMs }: Drag, probe: PageProbe, deadline: Deadline): Promise<void> {
    // WebKit drops moves that come while the page is still busy with the last one.
    const moveTo = async (point: Point): Promise<void> => {
      x.move(point);
      await deadline.pause(frameMs);
      await deadline.atMost(longestTurnMs, probe.evaluate("0", deadline));
    };
    const nativeMoves = (): Promise<number | null> =>
      this.browser.request("dragMoves", { page: this.page }, deadline);
    const steps = Math.max(fewestDragSteps, Math.round(durationMs / frameMs));
    x.move(from);
    x.button("left", true);
    try {
      for (let step = 1; step <= steps; step++) {
        const part = step / steps;
        await moveTo({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
      }
      // A native drag drops only where the page has answered `dragenter`, then `dragover`.
      const before = await nativeMoves();
      for (let nudge = 0; before !== null && nudge < 20; nudge++) {
        await moveTo({ x: to.x + (to.x < from.x ? 1 : -1), y: to.y });
        await moveTo(to);
        if (((await nativeMoves()) ?? Infinity) >= before + 4) break;
      }
    } finally {
      x.button("left", false);
    }
  }
}
