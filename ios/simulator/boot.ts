import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { runTool, ToolFailure } from "../mac/tool.ts";
import { findSimulator, titleOf, type Simulator } from "./list.ts";

const stateCheckMs = 500;

export function bootHint({ udid }: Simulator): string {
  return `Close other simulators to free memory. If it is damaged, \`xcrun simctl erase ${udid}\` resets it and all its data.`;
}

/** Resolves when the home screen is up, whatever state the simulator was in. */
export async function boot(simulator: Simulator, deadline: Deadline): Promise<void> {
  const state = async (): Promise<string> =>
    (await findSimulator(simulator.udid, deadline))?.state ?? "deleted";
  const failure = (reason: string): AtlError =>
    new AtlError("setup_failed", `${titleOf(simulator)} did not boot: ${reason}`, bootHint(simulator));

  while (["Creating", "Shutting Down"].includes(await state())) await deadline.pause(stateCheckMs);
  // Not through the library, which cannot end a command early: this one may take minutes.
  await runTool("xcrun", ["simctl", "bootstatus", simulator.udid, "-b"], deadline).catch((error: unknown) => {
    throw error instanceof ToolFailure ? failure(error.message) : error;
  });
  const reached = await state();
  if (reached !== "Booted") throw failure(`its state is ${reached}.`);
}
