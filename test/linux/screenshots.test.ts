import sharp from "sharp";
import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";

const web = useBrowser();

/** Shadows make a frame slow to paint, so a picture of an earlier one would be caught. */
const slowToPaint = `<div id="card" style="height: 600px; border-radius: 8px; box-shadow: 0 1px 3px #0006"></div>`;

async function redAtCentre(tabId: string) {
  const picture = sharp(Buffer.from((await web.ok("screenshot", { tabId })).data, "base64"));
  return (await picture.extract({ left: 196, top: 300, width: 1, height: 1 }).raw().toBuffer())[0];
}

test.each([true, false])(
  "a screenshot shows the last change, however soon it follows (in front: %s)",
  async (focus) => {
    const { tabId } = await web.ok("openTab", { url: web.site.page(slowToPaint), focus });
    for (let red = 0; red < 12; red++) {
      await web.ok("evaluate", {
        tabId,
        script: `card.style.background = "rgb(${red}, 0, 0)"`,
        changes: false,
      });
      // The first are painted afresh, and the later ones come from the browser's own frame.
      for (let shot = 0; shot < 4; shot++) expect(await redAtCentre(tabId)).toBe(red);
    }
  },
);
