import { createReadStream } from "node:fs";
import { z } from "zod";
import { AtlError } from "../../../core/errors.ts";
import { logLevels } from "../../simulator-control.ts";
import { defineSimulatorCommand, ofApp } from "./define.ts";

export const logs = defineSimulatorCommand({
  summary: "Read the latest lines of the device's log.",
  params: z.object({
    bundleId: ofApp.shape.bundleId.optional().describe("Only this app's own lines."),
    text: z.string().max(1000).optional().describe("Only lines that contain this, in any case."),
    level: z.enum(logLevels).default("default").describe("The lowest level to give."),
    seconds: z.number().int().min(1).max(3600).default(60).describe("How far back to look."),
    limit: z.number().int().min(1).max(5000).default(50).describe("The newest lines are kept."),
  }),
  result: z.object({
    entries: z.array(
      z.object({
        time: z.string(),
        level: z.string(),
        process: z.string(),
        subsystem: z.string(),
        message: z.string(),
      }),
    ),
    total: z.number().describe("How many lines matched."),
  }),
  positional: ["bundleId"],
  example: { bundleId: "com.example.shop", level: "error" },
  readOnly: true,
  queued: false,
  defaultTimeout: 60,
  run: ({ simulator, hub, deadline }, query) =>
    simulator.logs({ ...query, redact: (message) => hub.passwords.hideIn(message) }, deadline),
});

export const recordVideo = defineSimulatorCommand({
  summary: "Start recording the screen, or stop and save the recording.",
  params: z.object({
    action: z.enum(["start", "stop"]).describe("A recording ends by itself after an hour."),
    path: z.string().min(1).optional().describe("For `stop`: the MP4 file to write."),
  }),
  result: z.object({ recording: z.boolean(), path: z.string().optional(), bytes: z.number().optional() }),
  positional: ["action", "path"],
  example: { action: "stop", path: "checkout.mp4" },
  defaultTimeout: 60,
  async run({ simulator, files, deadline }, { action, path }) {
    if ((action === "stop") !== (path !== undefined)) {
      const message = 'recordVideo takes "path" with `stop`, and only then.';
      throw new AtlError("bad_request", message, "Name the file when you stop the recording.");
    }
    if (path === undefined) {
      await simulator.startVideo(deadline);
      return { recording: true };
    }
    const target = await files.resolve(path);
    const { bytes } = await simulator.stopVideo(
      (file) => files.write(target, createReadStream(file)),
      deadline,
    );
    return { recording: false, path: target, bytes };
  },
});
