import { once } from "node:events";
import { createServer, type AddressInfo, type Server } from "node:net";
import getPort from "get-port";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { writeAtomically } from "../../core/files.ts";
import { shorten, tidy } from "../../core/screen/text.ts";
import { BackgroundProcess } from "../mac/background-process.ts";
import { onCrash } from "../mac/on-crash.ts";
import { makeScratch } from "../mac/scratch.ts";
import { runStep } from "../mac/start-up.ts";
import { simctl } from "../simulator/simctl.ts";
import { runnerBundleId } from "./identity.ts";

const loopback = "127.0.0.1";
const answerCheckMs = 100;
const portTries = 3;
const keptLines = 500;

export interface LaunchPlan {
  udid: string;
  xctestrun: string;
  /** Gets xcodebuild's output if the runner does not start. */
  logFile: string;
}

/** One run of WebDriverAgent. */
export interface RunnerProcess {
  url: string;
  ended: Promise<unknown>;
  /** Never rejects. */
  stop(): Promise<void>;
}

/**
 * WebDriverAgent streams the screen, with no password, on a second port that ignores `USE_IP`.
 * It tries that port once, and carries on if it is taken: so ATL holds it while the runner starts.
 */
async function occupyVideoPort(): Promise<Server> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0), "listening");
  return server;
}

/** Unlike `/status`, this route waits for the main thread, which is free only after the video port was tried. */
function answers(url: string, { signal }: Deadline): Promise<boolean> {
  return fetch(`${url}/wda/locked`, { signal })
    .then((response) => response.text())
    .then(
      (body) => body.includes('"value"'),
      () => false,
    );
}

async function spawnRunner(
  { udid, xctestrun }: LaunchPlan,
  videoPort: number,
  onLine: (line: string) => void,
): Promise<RunnerProcess> {
  const port = await getPort({ host: loopback });
  // XCTest keeps all that it types among its results, so they are never left on the disk.
  const results = await makeScratch();
  const args = [
    ["test-without-building", "-xctestrun", xctestrun, "-destination", `id=${udid}`],
    ["-derivedDataPath", results.path, "-collect-test-diagnostics", "never"],
  ].flat();
  // xcodebuild hands these to the runner without the prefix.
  const env = {
    TEST_RUNNER_USE_IP: loopback,
    TEST_RUNNER_USE_PORT: String(port),
    TEST_RUNNER_MJPEG_SERVER_PORT: String(videoPort),
  };
  // The runner is a child of the simulator, not of xcodebuild, and can outlive it.
  const dismiss = onCrash("terminateApp", udid, runnerBundleId);
  const xcodebuild = new BackgroundProcess("xcodebuild", args, { env, onLine });
  const stop = async (): Promise<void> => {
    await Promise.all([terminateRunnerApp(udid), xcodebuild.stop()]);
    dismiss();
    await results.remove();
  };
  let stopping: Promise<void> | undefined;
  return { url: `http://${loopback}:${port}`, ended: xcodebuild.ended, stop: () => (stopping ??= stop()) };
}

/** It fails, harmlessly, if the runner or the simulator is not running. */
async function terminateRunnerApp(udid: string): Promise<void> {
  const step = { title: "Stopping the XCTest runner", seconds: 5, hint: "" };
  await runStep(step, (deadline) => simctl(["terminate", udid, runnerBundleId], deadline)).catch(() => {});
}

/** Gives `undefined` if xcodebuild ended before the runner answered. */
async function tryLaunch(
  plan: LaunchPlan,
  output: string[],
  deadline: Deadline,
): Promise<RunnerProcess | undefined> {
  const videoPort = await occupyVideoPort();
  let starting = true;
  // Later output is dropped: it quotes what is typed.
  const onLine = (line: string): void => {
    if (starting && output.push(line) > keptLines) output.shift();
  };
  let runner: RunnerProcess | undefined;
  try {
    runner = await spawnRunner(plan, (videoPort.address() as AddressInfo).port, onLine);
    const ended = runner.ended.then(() => "ended" as const);
    for (;;) {
      if ((await Promise.race([answers(runner.url, deadline), ended])) === true) break;
      if (await deadline.atMost(answerCheckMs, ended)) return undefined;
    }
    starting = false;
    return runner;
  } finally {
    if (starting) await runner?.stop();
    videoPort.close();
  }
}

function whyNotStarted(output: string[], { logFile, udid }: LaunchPlan): AtlError {
  const failureAt = output.findIndex((line) => /\berror\b|Testing failed|Failed to start/i.test(line));
  const reason = tidy((failureAt < 0 ? output.slice(-3) : output.slice(failureAt, failureAt + 3)).join(" "));
  return new AtlError(
    "setup_failed",
    `The XCTest runner did not start: ${shorten(reason, 400)}`,
    `See ${logFile}. Restarting the simulator often helps: run \`xcrun simctl shutdown ${udid}\`, then send the command again.`,
  );
}

/** Starts WebDriverAgent on a free loopback port, and resolves when it answers. */
export async function launchRunner(plan: LaunchPlan, deadline: Deadline): Promise<RunnerProcess> {
  let output: string[] = [];
  try {
    for (let tries = 0; tries < portTries; tries += 1) {
      output = [];
      const runner = await tryLaunch(plan, output, deadline);
      if (runner) return runner;
      const portWasTaken = output.some((line) => line.includes("Failed to start web server on port"));
      if (!portWasTaken) throw whyNotStarted(output, plan);
    }
    throw new AtlError(
      "setup_failed",
      `The XCTest runner could not listen on any of ${portTries} free ports: each was taken or blocked.`,
      `Check for a firewall or another program that holds ports on ${loopback}. See ${plan.logFile}.`,
    );
  } catch (error) {
    await writeAtomically(plan.logFile, output.join("\n")).catch(() => {});
    throw error;
  }
}
