import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { runTool, ToolFailure } from "../mac/tool.ts";
import { findSimulator, titleOf, type Simulator } from "./list.ts";
import { simctl } from "./simctl.ts";

type Arguments = [subcommand: string, ...rest: string[]];

/** simctl, aimed at one simulator. A failure that comes of a shutdown is reported as that. */
export class DeviceTools {
  constructor(
    readonly simulator: Simulator,
    /** Told when the simulator turns out not to be running. It gives the error for the caller. */
    private readonly onGone: (reason: string) => AtlError,
  ) {}

  /** For subcommands that change nothing. */
  read([subcommand, ...args]: Arguments, deadline: Deadline): Promise<string> {
    return this.explained(simctl([subcommand, this.simulator.udid, ...args], deadline), deadline);
  }

  async change(args: Arguments, deadline: Deadline): Promise<void> {
    deadline.acting();
    await this.read(args, deadline);
  }

  /** For subcommands that pass a user's text through their input or output, which the library cannot feed. */
  pipe(args: Arguments, input: string, deadline: Deadline): Promise<string> {
    return this.explained(runTool("xcrun", this.xcrunArguments(args), deadline, input), deadline);
  }

  xcrunArguments([subcommand, ...args]: Arguments): string[] {
    return ["simctl", subcommand, this.simulator.udid, ...args];
  }

  async checkRunning(deadline: Deadline): Promise<void> {
    const now = await findSimulator(this.simulator.udid, deadline);
    if (now?.state === "Booted") return;
    throw this.onGone(`The simulator ${titleOf(this.simulator)} was ${now ? "shut down" : "deleted"}.`);
  }

  async explained<T>(work: Promise<T>, deadline: Deadline): Promise<T> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof ToolFailure) await this.checkRunning(deadline);
      throw error;
    }
  }
}

/** For when simctl reports success, and reading back shows otherwise. */
export function notApplied(what: string, hint = "This iOS version may not support it."): AtlError {
  return new AtlError("value_rejected", `The simulator reported success, but ${what}.`, hint);
}
