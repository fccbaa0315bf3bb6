import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { arch } from "node:os";
import { dirname, join } from "node:path";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { shorten, tidy } from "../../core/screen/text.ts";
import { BackgroundProcess } from "../mac/background-process.ts";
import { claim, isClaimed } from "../mac/claim.ts";
import { askXcode, runStep, type Log } from "../mac/start-up.ts";
import { runTool, ToolFailure } from "../mac/tool.ts";
import { xcodeProblem, type Xcode } from "../mac/xcode.ts";

const require = createRequire(import.meta.url);
const manifest = "appium-webdriveragent/package.json";

function projectOptions(): string[] {
  const project = join(dirname(require.resolve(manifest)), "WebDriverAgent.xcodeproj");
  return ["-project", project, "-scheme", "WebDriverAgentRunner"];
}

const buildSeconds = 20 * 60;
const progressEveryMs = 10_000;
const turnCheckMs = 500;

/** The built runner, kept for each version of Xcode and of WebDriverAgent. */
export class RunnerBuild {
  readonly folder: string;

  constructor(
    home: string,
    private readonly xcode: Xcode,
  ) {
    const { version } = require(manifest) as { version: string };
    this.folder = join(home, "runner", `wda-${version}-xcode-${xcode.build}-${arch()}`);
  }

  /** The file that tells xcodebuild how to run it. `Products` is moved into place whole, so a build cut short has none. */
  async #cached(): Promise<string | undefined> {
    const products = join(this.folder, "Products");
    const name = (await readdir(products).catch(() => [])).find((file) => file.endsWith(".xctestrun"));
    return name && join(products, name);
  }

  /** Xcode builds for no simulator until it has the runtime that goes with its SDK, whichever others there are. */
  async lacksRuntime(): Promise<boolean> {
    if (await this.#cached()) return false;
    const listing = await askXcode((deadline) =>
      runTool("xcodebuild", ["-showdestinations", ...projectOptions()], deadline),
    ).catch((error: unknown) => (error instanceof ToolFailure ? error.output : ""));
    return /iOS [\d.]+ is not installed/.test(listing) && !listing.includes("platform:iOS Simulator");
  }

  /** For `atl doctor`. It fails if the last build did not finish. */
  async describe(): Promise<string> {
    if (await this.#cached()) return `built, in ${this.folder}`;
    if (await isClaimed(this.folder)) return "being built";
    if (!existsSync(this.#logFile)) return "not built yet; the first `atl serve` builds it";
    throw new AtlError(
      "setup_failed",
      "Its last build did not finish.",
      `See ${this.#logFile}. \`atl serve\` tries again.`,
    );
  }

  /** Builds it if need be. Of several that ask at once, in one ATL or more, one builds and the rest wait. */
  async ensure(progress: Log, signal: AbortSignal): Promise<string> {
    const step = { title: "Building the XCTest runner", seconds: buildSeconds, hint: this.#hint, signal };
    return runStep(step, async (deadline) => {
      for (let waiting = false; ; waiting = true) {
        const cached = await this.#cached();
        if (cached) return cached;
        const release = await claim(this.folder);
        if (release) return this.#build(progress, deadline).finally(release);
        if (!waiting) progress("Waiting for the XCTest runner, which is being built for another simulator.");
        await deadline.pause(turnCheckMs);
      }
    });
  }

  get #logFile(): string {
    return join(this.folder, "build.log");
  }

  get #hint(): string {
    return `See ${this.#logFile} and \`atl doctor\`. The next command that needs the runner builds it again.`;
  }

  async #build(progress: Log, deadline: Deadline): Promise<string> {
    const builtMeanwhile = await this.#cached();
    if (builtMeanwhile) return builtMeanwhile;
    progress(
      `Building the XCTest runner, once for Xcode ${this.xcode.version}. This can take a few minutes.`,
    );
    const [derivedData, products] = [join(this.folder, "DerivedData"), join(this.folder, "Products")];
    for (const old of [derivedData, products]) await rm(old, { recursive: true, force: true });
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await this.#compile(derivedData, progress, deadline);
    await rename(join(derivedData, "Build", "Products"), products);
    await rm(derivedData, { recursive: true, force: true });
    const built = await this.#cached();
    if (built) return built;
    throw new AtlError("setup_failed", "The XCTest runner's build left no .xctestrun file.", this.#hint);
  }

  async #compile(derivedData: string, progress: Log, deadline: Deadline): Promise<void> {
    const args = [
      ["build-for-testing", ...projectOptions()],
      ["-destination", "generic/platform=iOS Simulator", "-derivedDataPath", derivedData],
      ["GCC_TREAT_WARNINGS_AS_ERRORS=0", "COMPILER_INDEX_STORE_ENABLE=NO"],
    ].flat();
    const logFile = createWriteStream(this.#logFile).on("error", () => {});
    const startedAt = performance.now();
    let compiled = 0;
    let failure: AtlError | undefined;
    const build = new BackgroundProcess("xcodebuild", args, {
      onLine: (line) => {
        logFile.write(`${line}\n`);
        if (line.startsWith("CompileC ")) compiled += 1;
        if (/\berror: |agreed to the Xcode/.test(line)) failure ??= xcodeProblem(line) ?? this.#failure(line);
      },
    });
    const ticker = setInterval(() => {
      const seconds = Math.round((performance.now() - startedAt) / 1000);
      progress(`Building the XCTest runner: ${compiled} files compiled in ${seconds} s.`);
    }, progressEveryMs);
    try {
      const code = await deadline.race(build.ended);
      if (code !== 0) throw failure ?? this.#failure(`xcodebuild ended with code ${code}.`);
    } finally {
      clearInterval(ticker);
      await build.stop();
      await new Promise((resolve) => logFile.end(resolve));
    }
  }

  #failure(reason: string): AtlError {
    const hint = /destination|platform|runtime/i.test(reason)
      ? `Run \`xcodebuild -downloadPlatform iOS\`. ${this.#hint}`
      : this.#hint;
    return new AtlError(
      "setup_failed",
      `The XCTest runner did not build: ${shorten(tidy(reason), 400)}`,
      hint,
    );
  }
}
