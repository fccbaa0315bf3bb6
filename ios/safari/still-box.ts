import { isDeepStrictEqual } from "node:util";
import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import type { Box } from "../../core/screen/model.ts";
import type { WdaClient } from "../wda/client.ts";
import { poll } from "./poll.ts";

const longestSlideMs = 1500;

/**
 * An element's box once it has stopped moving: toolbars, tabs and the keyboard slide, and the page with
 * them. One look is enough if it is where it `rested` before.
 */
export async function stillBox(
  wda: WdaClient,
  handle: string,
  deadline: Deadline,
  rested?: Box,
): Promise<Box | undefined> {
  let last = rested;
  return poll(longestSlideMs, deadline, async () => {
    const before = last;
    last = await wda.elementBox(handle, deadline).catch(ignoring("stale_ref", "not_found"));
    return last !== undefined && last.width > 0 && isDeepStrictEqual(last, before) && last;
  });
}
