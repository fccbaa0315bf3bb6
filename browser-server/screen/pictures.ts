import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import { limits } from "../../core/limits.ts";
import { roundBox, overlap, type Box } from "../../core/screen/model.ts";
import type { Picture } from "../../core/screen/screen.ts";
import type { Tab } from "../tabs/tab.ts";
import type { PageFrame } from "./page-frame.ts";
import type { Refs } from "./refs.ts";

/** A tab's pictures, and the marks that are drawn on it but kept out of them. */
export class Pictures {
  #marked: PageFrame[] = [];

  constructor(
    private readonly tab: Tab,
    private readonly top: PageFrame,
    private readonly refs: Refs,
  ) {
    tab.on("document", () => (this.#marked = []));
  }

  async take(area: "screen" | "page" | Box, deadline: Deadline): Promise<Picture> {
    const { view, page, pixelRatio } = await this.top.call("extent", [], deadline);
    const wanted = area === "screen" ? view : area === "page" ? page : overlap(area, page);
    if (!wanted)
      throw new AtlError("not_actionable", "That area lies outside the page.", "Take the whole screen.");
    const box = roundBox({ ...wanted, width: Math.max(1, wanted.width), height: Math.max(1, wanted.height) });
    if (box.width * box.height * pixelRatio ** 2 > limits.screenshotPixels) {
      throw new AtlError(
        "too_large",
        `A picture of ${box.width}x${box.height} would be over the limit of ${limits.screenshotPixels} pixels.`,
        "Take the screen or one element, or read the page with `content`.",
      );
    }
    const rect = { ...box, x: Math.round(box.x - page.x), y: Math.round(box.y - page.y) };
    await this.#showMarks(false, deadline);
    const shot = this.tab.send("Page.snapshotRect", { ...rect, coordinateSystem: "Page" }, deadline);
    const { dataURL } = await shot.finally(() => this.#showMarks(true, deadline));
    return { png: Buffer.from(dataURL.slice(dataURL.indexOf(",") + 1), "base64"), box };
  }

  async drawMarks(refs: string[], deadline: Deadline): Promise<void> {
    const homes = refs.map((ref) => this.refs.find(ref));
    const frames = new Set(homes.flatMap((home) => home?.frame ?? []));
    const draw = (frame: PageFrame): Promise<void> => {
      const keys = homes.map((home) => (home?.frame === frame ? home.key : null));
      return frame.call("drawMarks", [keys], deadline).catch(ignoring("stale_ref"));
    };
    await Promise.all([...new Set([...this.#marked, ...frames])].map(draw));
    this.#marked = [...frames];
  }

  async #showMarks(shown: boolean, deadline: Deadline): Promise<void> {
    await Promise.all(
      this.#marked.map((frame) => frame.call("showMarks", [shown], deadline).catch(ignoring("stale_ref"))),
    );
  }
}
