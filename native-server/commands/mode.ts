import { z } from "zod";
import { nothing, type Command } from "../../core/command.ts";
import { ignoring } from "../../core/errors.ts";
import { resultOf } from "../../core/failure.ts";
import { forgetShown } from "../../core/screen/show.ts";
import { safariBundleId } from "../device.ts";
import { appParam } from "./apps.ts";
import { definePortCommand } from "./define.ts";

const modeResult = z.object({
  mode: z.enum(["native", "browser"]).describe("`native` from `openApp` until `closeApp` or `openBrowser`."),
  bundleId: z.string().nullable().describe("Null when there is no device to ask."),
  state: z.enum(["running", "background", "notRunning", "crashed", "unknown"]),
});

export const appState = definePortCommand({
  summary: "Give the mode, and the state of the current app or of a named one.",
  params: z.object({ bundleId: appParam.optional().describe("The current app by default.") }),
  result: modeResult,
  positional: ["bundleId"],
  readOnly: true,
  urgent: true,
  async run({ port, address, deadline }, params) {
    const { mode } = port;
    const onlyModeWanted = mode === "browser" && params.bundleId === undefined;
    const screen = await port
      .screen(address, deadline)
      .catch(ignoring(...(onlyModeWanted ? ["no_device" as const] : [])));
    // The shell helpers ask before each touch, so work in the browser must not wait for a runner.
    if (!screen || (onlyModeWanted && !(await port.status()).ready))
      return { mode, bundleId: null, state: "unknown" as const };
    return screen.queue.run(deadline, async () => {
      const bundleId = params.bundleId ?? (await screen.foreground.current(deadline));
      return { mode, bundleId, state: await screen.foreground.stateOf(bundleId, deadline) };
    });
  },
});

export const openBrowser = definePortCommand({
  summary: "Switch to browser mode, and bring Safari to the front. Apps keep running.",
  params: nothing,
  result: modeResult,
  async run({ port, address, deadline }) {
    const screen = port.sharesPhoneWithBrowser
      ? await port.screen(address, deadline).catch(ignoring("no_device"))
      : undefined;
    await screen?.queue.run(deadline, async () => {
      const { simulator, runner } = screen.device;
      // simctl needs no runner, which may still be building.
      await screen.watcher.disturb(
        () => simulator?.launch(safariBundleId, deadline) ?? runner.launchApp(safariBundleId, {}, deadline),
      );
      screen.foreground.expectRunning(safariBundleId);
      forgetShown(screen);
    });
    port.mode = "browser";
    return {
      mode: port.mode,
      bundleId: screen ? safariBundleId : null,
      state: screen ? ("running" as const) : ("unknown" as const),
    };
  },
});

function forwarded<Params extends z.ZodObject>(
  method: string,
  command: Command<Params, typeof modeResult>,
): Command<Params, typeof modeResult> {
  return {
    ...command,
    async run({ call, address: { session } }, params) {
      return resultOf(await call("native", method, { ...params, session })) as z.input<typeof modeResult>;
    },
  };
}

/** The native port keeps the mode, so the browser port passes these on. */
export const modeCommandsForBrowser = {
  appState: forwarded("appState", appState),
  openBrowser: forwarded("openBrowser", openBrowser),
};
