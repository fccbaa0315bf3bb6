import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { askPage } from "./ask-page.ts";
import { poll } from "./poll.ts";

/** A page that takes longer is suspended, blocked by a dialog, or busy. */
export const glanceMs = 400;
/** For a suspended page to run again. */
export const resumeMs = 2000;

export type Sight = "visible" | "hidden" | "silent";

export async function sightOf(probe: PageProbe, ms: number, deadline: Deadline): Promise<Sight> {
  const state = await askPage(probe, "document.visibilityState", ms, deadline);
  return state === undefined ? "silent" : state === "visible" ? "visible" : "hidden";
}

/** What the page says once it has had time to come forward. */
export async function sightAfterSwitch(probe: PageProbe, deadline: Deadline): Promise<Sight> {
  const first = await sightOf(probe, resumeMs, deadline);
  if (first !== "hidden") return first;
  const shown = async (): Promise<boolean> => (await sightOf(probe, glanceMs, deadline)) === "visible";
  return (await poll(resumeMs / 2, deadline, shown)) ? "visible" : "hidden";
}
