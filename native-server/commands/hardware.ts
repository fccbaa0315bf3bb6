import { z } from "zod";
import { nothing } from "../../core/command.ts";
import { AtlError, hasCode } from "../../core/errors.ts";
import { hardwareButtons, orientations } from "../device.ts";
import { defineAction, defineCommand } from "./define.ts";

export const pressButton = defineAction({
  summary: "Press a hardware button, or lock or unlock the device.",
  params: z.object({ button: z.enum(hardwareButtons).describe("A simulator has no volume buttons.") }),
  result: nothing,
  positional: ["button"],
  example: { button: "home" },
  async run({ screen, deadline, act }, { button }) {
    await act(() => screen.watcher.disturb(() => screen.device.runner.pressButton(button, deadline)));
    return {};
  },
});

export const orientation = defineAction({
  summary: "Read the orientation, or turn the device.",
  params: z.object({ orientation: z.enum(orientations).optional().describe("Leave it out to read.") }),
  result: z.object({ orientation: z.enum(orientations), width: z.number(), height: z.number() }),
  positional: ["orientation"],
  example: { orientation: "landscape" },
  async run({ screen, deadline, act }, { orientation: wanted }) {
    const { runner } = screen.device;
    const refused = new AtlError(
      "value_rejected",
      `The screen did not turn to ${wanted}.`,
      "The app in front may not support that orientation.",
    );
    if (wanted) {
      await act(() => screen.watcher.disturb(() => runner.setOrientation(wanted, deadline))).catch(
        (error: unknown) => {
          throw hasCode(error, "device_error") ? refused : error;
        },
      );
    }
    const now = wanted ?? (await runner.orientation(deadline));
    return { orientation: now, ...(await screen.viewport(deadline)) };
  },
});

export const clipboard = defineCommand({
  summary: "Read the device's clipboard, or put text on it.",
  params: z.object({ text: z.string().optional().describe("Leave it out to read.") }),
  result: z.object({ text: z.string().optional().describe("Given when reading.") }),
  positional: ["text"],
  example: { text: "SAVE10" },
  secret: ["text"],
  async run({ screen, deadline }, { text }) {
    // iOS asks for consent before the runner reads what another app copied. It does not ask simctl.
    const keeper = screen.device.simulator ?? screen.device.runner;
    if (text === undefined) return { text: await keeper.clipboard(deadline) };
    await keeper.setClipboard(text, deadline);
    if ((await keeper.clipboard(deadline)) === text) return {};
    throw new AtlError(
      "value_rejected",
      "The clipboard does not hold the text.",
      "On a physical iPhone, the clipboard can be used only while the runner's own app is in front.",
    );
  },
});
