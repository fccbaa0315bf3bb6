import { z } from "zod";
import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { Point } from "../../core/screen/model.ts";

const keyboardSlideMs = 1500;

/** The keyboard and zoom shrink only the visual viewport. Its corner is found through the root element, as WebKit's versions measure client coordinates from different viewports. */
function uncoverScript({ x, y }: Point): string {
  return `(() => {
    const inView = ({ x, y }) => {
      const root = document.documentElement, at = root.getBoundingClientRect(), style = getComputedStyle(root);
      const left = at.x - parseFloat(style.marginLeft) + visualViewport.pageLeft;
      const top = at.y - parseFloat(style.marginTop) + visualViewport.pageTop;
      const [across, down] = [x - left, y - top];
      return across > -1 && down > -1 && across < visualViewport.width && down < visualViewport.height;
    };
    const point = { x: ${x}, y: ${y} };
    if (inView(point)) return point;
    const field = document.activeElement, target = document.elementFromPoint(point.x, point.y);
    if (!target || !(field?.shadowRoot || field?.matches(":read-write, select, iframe"))) return null;
    const before = target.getBoundingClientRect();
    return new Promise((resolve) => {
      visualViewport.addEventListener("resize", () => setTimeout(resolve), { once: true });
      setTimeout(resolve, ${keyboardSlideMs});
      field.blur();
    }).then(() => {
      const now = target.getBoundingClientRect();
      const moved = { x: point.x + now.x - before.x, y: point.y + now.y - before.y };
      return target.isConnected && inView(moved) ? moved : null;
    });
  })()`;
}

const point = z.object({ x: z.number(), y: z.number() });

/** Puts the keyboard away if it covers this point, and gives where the same spot of the page is then. */
export async function uncover(wanted: Point, probe: PageProbe, deadline: Deadline): Promise<Point> {
  const { data } = point.safeParse(await probe.evaluate(uncoverScript(wanted), deadline));
  if (data) return data;
  throw new AtlError(
    "not_actionable",
    `The point ${wanted.x}, ${wanted.y} is outside the part of the page that Safari shows.`,
    "Bring it into view with `scroll`, or zoom out with `pinch`.",
  );
}
