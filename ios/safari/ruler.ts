import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import type { Box, Point } from "../../core/screen/model.ts";
import type { WdaClient } from "../wda/client.ts";
import { poll } from "./poll.ts";
import { stillBox } from "./still-box.ts";

/** WebKit tells the accessibility system of a new element a little later. */
const appearMs = 1500;
/** The runner rounds a box outwards to whole points. */
const roundingPoints = 2;

const laidElement = `window[Symbol.for("atl.ruler")]`;

/** All that is outside a modal is hidden from the accessibility system, so the ruler goes inside it. */
function layScript(label: string, place: number): string {
  return `(() => {
    const modals = [], focusPath = [];
    for (let at = document.activeElement; at; at = at.shadowRoot?.activeElement) focusPath.push(at);
    const modal = 'dialog:modal, [aria-modal="true"], :fullscreen';
    for (const at of focusPath) modals.unshift(at.closest(modal));
    modals.push(...[...document.querySelectorAll(modal)].reverse());
    const places = [...new Set(modals)].filter((at) => at?.getClientRects().length);
    places.push(document.documentElement);
    const ruler = document.createElement("atl-ruler");
    ruler.setAttribute("role", "img");
    ruler.setAttribute("aria-label", "${label}");
    const { width, height, scale } = visualViewport;
    const style = { all: "initial", position: "fixed", left: 0, top: 0, width: width + "px", height: height + "px", "pointer-events": "none" };
    for (const name in style) ruler.style.setProperty(name, style[name], "important");
    places[${place} % places.length].append(ruler);
    ${laidElement}?.remove();
    ${laidElement} = ruler;
    const box = ruler.getBoundingClientRect();
    return { box: { x: box.x, y: box.y, width: box.width, height: box.height }, scale, places: places.length };
  })()`;
}

const removeScript = `${laidElement}?.remove(), delete ${laidElement}`;

const box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const laidRuler = z.object({ box, scale: z.number(), places: z.number() });

export type ToScreen = (point: Point) => Point;

/**
 * Finds where a page is on the screen, with no touch: the page and the runner each measure one invisible
 * element. The runner sees only the app in front, so an answer also proves that this page is there.
 */
export class Ruler {
  #lastOnScreen: Box | undefined;

  constructor(private readonly wda: WdaClient) {}

  async locate(probe: PageProbe, deadline: Deadline): Promise<ToScreen | undefined> {
    try {
      for (let place = 0, places = 1; place < places; place++) {
        const name = `atl-${randomUUID()}`;
        const laid = laidRuler.safeParse(await probe.evaluate(layScript(name, place), deadline)).data;
        if (!laid) return undefined;
        places = laid.places;
        const onScreen = await this.#measure(name, deadline);
        if (onScreen) return fit(laid.box, onScreen, laid.scale);
      }
      return undefined;
    } finally {
      await probe.evaluate(removeScript, deadline);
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

function fit(inPage: Box, onScreen: Box, pageScale: number): ToScreen {
  const side = inPage.height > inPage.width ? "height" : "width";
  const agrees = Math.abs(onScreen[side] - inPage[side] * pageScale) <= roundingPoints;
  const scale = agrees ? pageScale : onScreen[side] / inPage[side];
  return ({ x, y }) => ({
    x: onScreen.x + (x - inPage.x) * scale,
    y: onScreen.y + (y - inPage.y) * scale,
  });
}
