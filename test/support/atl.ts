import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const atlBin = fileURLToPath(new URL("../../dist/atl.js", import.meta.url));

export const scratchFolder = () => mkdtemp(join(tmpdir(), "atl-test-"));

/** An environment in which ATL dies if its heap passes 200 MB. */
export const memoryCap = { NODE_OPTIONS: "--max-old-space-size=200" };

/** One port of a running ATL, over plain HTTP. */
export function portAt(url: string, headers = {}) {
  async function send(method: string, params = {}): Promise<any> {
    const response = await fetch(`${url}/command`, {
      method: "POST",
      headers,
      body: JSON.stringify({ method, params }),
    });
    return response.json();
  }
  return {
    url,
    /** The envelope, whatever it says. */
    send,
    /** The result of a command that must succeed. */
    ok: async (method: string, params = {}): Promise<any> => {
      const reply = await send(method, params);
      if (!reply.success) throw new Error(`${method} failed: ${JSON.stringify(reply)}`);
      return reply.result;
    },
  };
}

export type TestPort = ReturnType<typeof portAt>;

export interface StartOptions {
  args?: string[];
  env?: Record<string, string>;
  /** An ATL_HOME that outlives this server. */
  home?: string;
}

/** Runs `atl serve` on free ports, as a user would. */
export async function startAtl({ args = [], env = {}, home: keptHome }: StartOptions = {}) {
  const home = keptHome ?? (await scratchFolder());
  const child = spawn(process.execPath, [atlBin, "serve", "--port", "0", "--native-port", "0", ...args], {
    env: { ...process.env, ATL_HOME: home, ...env },
  });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const [browserUrl, nativeUrl] = await new Promise<[string, string]>((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const urls = /browser (http:\S+?),? .*native (http:\S+?),?(?: |$)/.exec(line);
      if (urls) resolve([urls[1]!, urls[2]!]);
    });
    void once(child, "close").then(() => reject(new Error(`atl serve ended early:\n${output}`)));
  });
  return {
    child,
    home,
    browser: portAt(browserUrl),
    native: portAt(nativeUrl),
    /** What the CLI, the client and the shell helpers need to reach it. */
    env: { ATL_HOME: home, ATL_URL: browserUrl, ATL_NATIVE_URL: nativeUrl },
    output: () => output,
    async stop(signal: NodeJS.Signals = "SIGINT") {
      child.kill(signal);
      await exited;
      if (!keptHome) await rm(home, { recursive: true, force: true });
    },
  };
}

export type TestAtl = Awaited<ReturnType<typeof startAtl>>;
