import { mkdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { atlHome } from "../../core/server-record.ts";
import { onCrash } from "../../ios/mac/on-crash.ts";
import { askXcode } from "../../ios/mac/start-up.ts";
import { findXcode } from "../../ios/mac/xcode.ts";
import { choose, newestModel } from "../../ios/simulator/choice.ts";
import { deleteSimulator } from "../../ios/simulator/lease.ts";
import { simctl } from "../../ios/simulator/simctl.ts";
import { scratchFolder, startAtl, type StartOptions, type TestPort } from "../support/atl.ts";
import { keep } from "./report.ts";

/** A new simulator, so that the user's own keep their data. ATL_TEST_DEVICE names one to copy the model of. */
export function createSimulator() {
  return askXcode(async (deadline) => {
    const xcode = await findXcode(deadline);
    const named = process.env.ATL_TEST_DEVICE && (await choose(process.env.ATL_TEST_DEVICE, xcode, deadline));
    const model = named && "simulator" in named ? named.simulator : await newestModel(xcode, deadline);
    const name = "ATL test run";
    const udid = (await simctl(["create", name, model.deviceType, model.runtime], deadline)).trim();
    const dismiss = onCrash("deleteSimulator", udid);
    return { ...model, udid, xcode, remove: () => deleteSimulator({ udid, name }).then(dismiss) };
  });
}

export type TestSimulator = Awaited<ReturnType<typeof createSimulator>>;

/** Writes each command, its reply and its time to the bundle. */
function logged(port: TestPort, name: string): TestPort {
  const brief = (_key: string, value: unknown) => (typeof value === "string" ? value.slice(0, 4000) : value);
  const through =
    (call: TestPort["send"]) =>
    async (method: string, params = {}) => {
      const startedAt = performance.now();
      const reply = call(method, params);
      const outcome = await reply.catch(String);
      const ms = Math.round(performance.now() - startedAt);
      await keep(
        "logs/commands.jsonl",
        `${JSON.stringify({ port: name, method, params, ms, outcome }, brief)}\n`,
      );
      return reply;
    };
  return { url: port.url, send: through(port.send), ok: through((...call) => port.ok(...call)) };
}

/** Polls, as a first build can outlast the five minutes for which `fetch` waits. */
async function untilStarted({ url }: TestPort) {
  const status = () => fetch(`${url}/status?wait`).then((response) => response.json() as Promise<any>);
  const stillWaiting = (error: any) => {
    if (error.cause?.code !== "UND_ERR_HEADERS_TIMEOUT") throw error;
  };
  for (;;) {
    const started = await status().catch(stillWaiting);
    if (started) return started;
  }
}

/** `atl serve` on a real simulator, with the user's built runner and nothing else of their ATL_HOME. */
export async function serveOn({ udid }: TestSimulator, options: StartOptions = {}) {
  const [home, runners] = [options.home ?? (await scratchFolder()), join(atlHome(), "runner")];
  await mkdir(runners, { recursive: true });
  await rm(join(home, "runner"), { force: true });
  await symlink(runners, join(home, "runner"));
  const atl = await startAtl({
    ...options,
    home,
    args: ["--backend", "ios", "--device", udid, ...(options.args ?? [])],
  });
  atl.child.stderr.pipe(process.stderr, { end: false });
  async function stop(signal?: NodeJS.Signals) {
    await atl.stop(signal);
    await keep("logs/atl.log", atl.output());
    if (!options.home) await rm(home, { recursive: true, force: true });
  }
  const { ready, detail } = await untilStarted(atl.native);
  if (ready)
    return { ...atl, browser: logged(atl.browser, "browser"), native: logged(atl.native, "native"), stop };
  await stop();
  throw new Error(`ATL did not start: ${detail}`);
}

/** Both at once. `stop` deletes the simulator. */
export async function startOnSimulator(options: StartOptions = {}) {
  const simulator = await createSimulator();
  const atl = await serveOn(simulator, options);
  return { ...atl, stop: (signal?: NodeJS.Signals) => atl.stop(signal).finally(simulator.remove) };
}
