import { z } from "zod";
import type { Command, Declaration, ScreenContext } from "../../../core/command.ts";
import { AtlError } from "../../../core/errors.ts";
import type { SimulatorControl } from "../../device.ts";
import type { NativePort } from "../../port.ts";
import { appParam } from "../apps.ts";
import { defineCommand } from "../define.ts";

const needsSimulator = "Needs a simulator that ATL can reach with simctl.";

export const ofApp = z.object({ bundleId: appParam.describe("The app's bundle id.") });

type Definition<Params extends z.ZodObject, Result extends z.ZodObject> = Declaration<Params, Result> & {
  queued?: boolean;
  run(
    context: ScreenContext<NativePort> & { simulator: SimulatorControl },
    params: z.output<Params>,
  ): Promise<z.input<Result>>;
};

/** A command that only a simulator's own tools can carry out. */
export function defineSimulatorCommand<Params extends z.ZodObject, Result extends z.ZodObject>(
  definition: Definition<Params, Result>,
): Command<Params, Result> {
  return defineCommand({
    ...definition,
    support: { wda: needsSimulator, appium: needsSimulator },
    run(context, params) {
      const { simulator } = context.screen.device;
      if (simulator) return definition.run({ ...context, simulator }, params);
      throw new AtlError(
        "unsupported",
        "This command needs a simulator, and ATL has only a runner.",
        "Run ATL on the simulator's Mac, with `--backend ios`.",
      );
    },
  });
}
