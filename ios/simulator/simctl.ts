import { Simctl } from "node-simctl";
import type { z } from "zod";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, messageOf } from "../../core/errors.ts";
import { ToolFailure } from "../mac/tool.ts";
import { xcodeProblem } from "../mac/xcode.ts";

const library = new Simctl({ logErrors: false });

/**
 * Gives the output of `xcrun simctl`. The library's named methods are passed over: they take no deadline,
 * `launchApp` repeats itself, and `bootDevice` swallows real failures.
 */
export async function simctl(
  [subcommand, ...args]: [string, ...string[]],
  deadline: Deadline,
): Promise<string> {
  deadline.check();
  const running = library.exec(subcommand, { args, timeout: Math.ceil(deadline.remainingMs) + 1 });
  try {
    return (await deadline.race(running)).stdout;
  } catch (error) {
    deadline.check();
    const output = (error as { stderr?: string }).stderr || messageOf(error);
    throw xcodeProblem(output) ?? new ToolFailure(`simctl ${subcommand}`, output);
  }
}

export function parseOutput<T>(shape: z.ZodType<T>, json: string, subcommand: string): T {
  try {
    return shape.parse(JSON.parse(json));
  } catch {
    throw new AtlError(
      "device_error",
      `The output of simctl ${subcommand} is not in a form that ATL knows.`,
      "Please report this, with the output of `atl doctor`.",
    );
  }
}
