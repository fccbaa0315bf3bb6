import type { InputRequest, RealInput, TouchedPage } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import { contains } from "../../core/screen/model.ts";
import type { WdaClient } from "../wda/client.ts";
import type { SafariPage } from "./page.ts";
import { Ruler, type Placement } from "./ruler.ts";

/** iOS takes half a second's touch for a long press. */
const longPressMs = 800;

/** Touches and keys through the runner, sent only once the runner has seen this very page on the screen. */
export class RunnerInput implements RealInput {
  readonly supports = new Set<InputRequest["type"]>(["tap", "key", "swipe", "drag", "pinch"]);
  readonly #ruler: Ruler;
  /** The calls that have seen the page on the screen. Their later keys need no new look. */
  readonly #located = new WeakSet<Deadline>();

  constructor(
    private readonly wda: WdaClient,
    private readonly page: SafariPage,
  ) {
    this.#ruler = new Ruler(wda);
  }

  async send(
    request: InputRequest,
    received: () => Promise<void>,
    probe: TouchedPage,
    deadline: Deadline,
  ): Promise<void> {
    await this.page.queue.join(deadline, () => this.#deliver(request, probe, deadline));
    await received();
    await probe.viewAtRest();
    // Safari announces a new tab only some time after the input that opened it. The input has arrived, whatever becomes of the link.
    await this.page.profile.refresh(deadline).catch(ignoring("device_lost"));
  }

  async #deliver(request: InputRequest, probe: TouchedPage, deadline: Deadline): Promise<void> {
    if (request.type === "key") {
      if (!this.#located.has(deadline) || !this.page.inFront) await this.#locate(probe, deadline);
      return this.wda.pressKey(request.stroke, deadline);
    }
    const start = "point" in request ? request.point : "from" in request ? request.from : request.centre;
    const { view, toScreen: at } = await this.#locate(probe, deadline);
    // A keyboard may have come up since the point was chosen.
    if (!contains(view, start)) {
      throw new AtlError(
        "not_actionable",
        `The point ${start.x}, ${start.y} is outside the part of the page that Safari shows.`,
        "Nothing was sent. Try again.",
      );
    }
    switch (request.type) {
      case "tap": {
        const holdMs = request.button === "right" ? Math.max(request.holdMs, longPressMs) : request.holdMs;
        return this.wda.tap(at(request.point), { count: request.count, holdMs }, deadline);
      }
      case "pinch":
        return this.wda.gesture({ ...request, centre: at(request.centre) }, deadline);
      case "swipe":
      case "drag":
        return this.wda.gesture({ ...request, from: at(request.from), to: at(request.to) }, deadline);
      case "hover":
        throw new AtlError("unsupported", "A finger cannot hover.", 'Use `input: "dom"`.');
    }
  }

  async #locate(probe: TouchedPage, deadline: Deadline): Promise<Placement> {
    // A system prompt does not block the page's scripts, but it would take the touch.
    const dialog = await this.page.dialogs.look(this.wda, undefined, deadline);
    if (dialog) {
      const message = `A prompt covers the page: ${JSON.stringify(dialog.text)}.`;
      throw new AtlError("dialog_open", message, "Answer it with `dialog`.", { dialog });
    }
    let placement = await this.#ruler.locate(probe, deadline);
    if (!placement) {
      await this.page.comeForward(probe, deadline);
      placement = await this.#ruler.locate(probe, deadline);
    }
    if (placement) {
      this.#located.add(deadline);
      return placement;
    }
    throw new AtlError(
      "not_actionable",
      "The runner cannot see this page on the screen, so nothing was sent.",
      'See what is in front with `observe` on the native port, or use `input: "dom"`.',
    );
  }
}
