import { rm } from "node:fs/promises";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { startMac, type MacOptions, type SimulatorSpec, type TestMac } from "../stand-ins/apple/index.ts";
import { instant } from "../stand-ins/wda/index.ts";
import { atlBin, scratchFolder, startAtl, type TestAtl } from "../support/atl.ts";

export function simulatorOf(name: string, ios: string, booted = false): SimulatorSpec {
  return { name, model: name.replaceAll(" ", "-"), ios, booted };
}

/** A Mac and an ATL_HOME that last for one test, as does each ATL started on them. */
export async function macForTest(options: MacOptions = {}) {
  const [mac, home] = await Promise.all([startMac({ timing: instant, ...options }), scratchFolder()]);
  const servers: TestAtl[] = [];
  onTestFinished(async () => {
    await Promise.all(servers.map((atl) => atl.stop()));
    await Promise.all([mac.stop(), rm(home, { recursive: true, force: true })]);
  });
  return {
    ...mac,
    home,
    async serve(...args: string[]) {
      const atl = await startAtl({ args: ["--backend", "ios", ...args], env: mac.env, home });
      servers.push(atl);
      return atl;
    },
    /** Runs the CLI. Port 0 is always free, so `atl doctor` does not depend on this machine. */
    atl(words: string[], env = {}) {
      const nowhere = { ATL_URL: "http://127.0.0.1:0", ATL_NATIVE_URL: "http://127.0.0.1:0" };
      return execa(process.execPath, [atlBin, ...words], {
        env: { ...mac.env, ...nowhere, ATL_HOME: home, ...env },
        reject: false,
      });
    },
  };
}

export const countOf = ({ calls }: Pick<TestMac, "calls">, pattern: RegExp) =>
  calls.filter((line) => pattern.test(line)).length;

export const statusOf = async ({ url }: { url: string }): Promise<any> =>
  (await fetch(`${url}/status`)).json();

export const failure = (code: string, error: RegExp, hint: RegExp) => ({
  success: false,
  code,
  error: expect.stringMatching(error),
  hint: expect.stringMatching(hint),
});
