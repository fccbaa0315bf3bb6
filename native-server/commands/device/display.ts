import { z } from "zod";
import { textSizes, type UiSetting } from "../../simulator-control.ts";
import { defineSimulatorCommand } from "./define.ts";

export const appearance = defineSimulatorCommand({
  summary: "Read or set dark mode, the text size and the contrast.",
  params: z.object({
    mode: z.enum(["light", "dark"]).optional().describe("Light or dark mode."),
    textSize: z.enum(textSizes).optional().describe("The Dynamic Type size; `large` is the usual one."),
    contrast: z.enum(["enabled", "disabled"]).optional().describe("The Increase Contrast setting."),
  }),
  result: z.object({ mode: z.string(), textSize: z.string(), contrast: z.string() }),
  positional: ["mode"],
  example: { mode: "dark" },
  async run({ simulator, deadline }, wanted) {
    async function settle(setting: UiSetting, value: string | undefined): Promise<string> {
      if (value === undefined) return simulator.uiSetting(setting, deadline);
      await simulator.setUiSetting(setting, value, deadline);
      return value;
    }
    const [mode, textSize, contrast] = await Promise.all([
      settle("appearance", wanted.mode),
      settle("content_size", wanted.textSize),
      settle("increase_contrast", wanted.contrast),
    ]);
    return { mode, textSize, contrast };
  },
});

const oneLine = z
  .string()
  .max(100)
  .regex(/^\P{Cc}*$/u, "must be one line of text");

export const statusBar = defineSimulatorCommand({
  summary: "Fix what the status bar shows, as for screenshots, or read what is fixed.",
  params: z.object({
    time: oneLine.min(1).optional().describe("Such as `9:41`."),
    dataNetwork: z
      .enum(["hide", "wifi", "3g", "4g", "lte", "lte-a", "lte+", "5g", "5g+", "5g-uwb", "5g-uc"])
      .optional()
      .describe("The kind of network."),
    wifiMode: z.enum(["searching", "failed", "active"]).optional().describe("The state of Wi-Fi."),
    wifiBars: z.number().int().min(0).max(3).optional().describe("From 0 to 3."),
    cellularMode: z
      .enum(["notSupported", "searching", "failed", "active"])
      .optional()
      .describe("The state of the mobile network."),
    cellularBars: z.number().int().min(0).max(4).optional().describe("From 0 to 4."),
    operatorName: oneLine.optional().describe("The carrier's name."),
    batteryState: z.enum(["charging", "charged", "discharging"]).optional().describe("The battery's state."),
    batteryLevel: z.number().int().min(0).max(100).optional().describe("In percent."),
    clear: z.boolean().default(false).describe("First undo all that was fixed."),
  }),
  result: z.object({ overrides: z.array(z.string()).describe("What is now fixed, in simctl's words.") }),
  example: { time: "9:41", batteryLevel: 100 },
  async run({ simulator, deadline }, { clear, ...overrides }) {
    if (clear) await simulator.clearStatusBar(deadline);
    if (Object.keys(overrides).length === 0) return { overrides: await simulator.statusBar(deadline) };
    return { overrides: await simulator.overrideStatusBar(overrides, deadline) };
  },
});
