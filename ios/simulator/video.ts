import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { BackgroundProcess } from "../mac/background-process.ts";
import { makeScratch, type Scratch } from "../mac/scratch.ts";
import { ToolFailure } from "../mac/tool.ts";
import type { DeviceTools } from "./device-tools.ts";

/** A recording that is forgotten stops growing. */
const longestMs = 60 * 60 * 1000;

interface Recording {
  recorder: BackgroundProcess;
  scratch: Scratch;
  file: string;
  output: string;
}

/** The one screen recording that a simulator can make at a time. */
export class Video {
  #recording?: Recording;

  constructor(private readonly tools: DeviceTools) {}

  async start(deadline: Deadline): Promise<void> {
    if (this.#recording) {
      throw new AtlError(
        "already_exists",
        "A recording is under way.",
        "Stop it first, with a `path` to keep it.",
      );
    }
    deadline.check();
    const scratch = await makeScratch();
    const file = join(scratch.path, "screen.mp4");
    const args = this.tools.xcrunArguments(["io", "recordVideo", "--codec=h264", file]);
    const started = new Promise<boolean>((resolve) => {
      const recorder = new BackgroundProcess("xcrun", args, {
        onLine(line) {
          recording.output = `${recording.output}\n${line}`.slice(-2000);
          if (line.includes("Recording started")) resolve(true);
        },
      });
      const recording = (this.#recording = { recorder, scratch, file, output: "" });
      const limit = setTimeout(() => recorder.signal("SIGINT"), longestMs).unref();
      void recorder.ended.then(() => resolve(false)).finally(() => clearTimeout(limit));
    });
    try {
      if (!(await deadline.race(started))) await this.#fail(deadline);
    } catch (error) {
      await this.discard();
      throw error;
    }
  }

  /** If `save` fails, the video is kept for another try. */
  async stop(save: (file: string) => Promise<unknown>, deadline: Deadline): Promise<{ bytes: number }> {
    if (!this.#recording) {
      throw new AtlError(
        "not_found",
        "Nothing is being recorded.",
        "Start with `recordVideo` and the action `start`.",
      );
    }
    const { recorder, file } = this.#recording;
    // Only SIGINT has simctl finish the file.
    recorder.signal("SIGINT");
    await deadline.race(recorder.ended);
    const bytes = (await stat(file).catch(() => undefined))?.size;
    if (!bytes) return this.#fail(deadline);
    await save(file);
    await this.discard();
    return { bytes };
  }

  async discard(): Promise<void> {
    const recording = this.#recording;
    this.#recording = undefined;
    recording?.recorder.signal("SIGINT");
    await recording?.recorder.stop();
    await recording?.scratch.remove();
  }

  async #fail(deadline: Deadline): Promise<never> {
    const output = this.#recording?.output ?? "";
    await this.discard();
    await this.tools.checkRunning(deadline);
    throw new ToolFailure("simctl io recordVideo", output);
  }
}
