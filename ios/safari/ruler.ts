import { randomUUID } from "node:crypto";
import type { TouchedPage } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import type { Box, Point } from "../../core/screen/model.ts";
import type { WdaClient } from "../wda/client.ts";
import { poll } from "./poll.ts";
import { stillBox } from "./still-box.ts";

/** WebKit tells the accessibility system of a new element a little later. */
const appearMs = 1500;
/** The runner rounds a box outwards to whole points. */
const roundingPoints = 2;

export interface Placement {
  /** The part of the page that a finger can reach. */
  view: Box;
  toScreen: (point: Point) => Point;
}

/**
 * Finds where a page is on the screen, with no touch: the page and the runner each measure one invisible
 * element. The runner sees only the app in front, so an answer also proves that this page is there.
 */
export class Ruler {
  #lastOnScreen: Box | undefined;

  constructor(private readonly wda: WdaClient) {}

  async locate(page: TouchedPage, deadline: Deadline): Promise<Placement | undefined> {
    try {
      for (let place = 0, places = 1; place < places; place++) {
        const name = `atl-${randomUUID()}`;
        const laid = await page.layRuler(name, place);
        places = laid.places;
        const onScreen = await this.#measure(name, deadline);
        if (onScreen) return { view: laid.view, toScreen: fit(laid.box, onScreen, laid.scale) };
      }
      return undefined;
    } finally {
      await page.removeRuler();
    }
  }

  async #measure(name: string, deadline: Deadline): Promise<Box | undefined> {
    const find = async (): Promise<string | undefined> =>
      (await this.wda.findElements({ name }, deadline))[0];
    const handle = await poll(appearMs, deadline, find);
    if (!handle) return undefined;
    return (this.#lastOnScreen = await stillBox(this.wda, handle, deadline, this.#lastOnScreen));
  }
}

function fit(inPage: Box, onScreen: Box, pageScale: number): Placement["toScreen"] {
  const side = inPage.height > inPage.width ? "height" : "width";
  const agrees = Math.abs(onScreen[side] - inPage[side] * pageScale) <= roundingPoints;
  const scale = agrees ? pageScale : onScreen[side] / inPage[side];
  return ({ x, y }) => ({
    x: onScreen.x + (x - inPage.x) * scale,
    y: onScreen.y + (y - inPage.y) * scale,
  });
}
