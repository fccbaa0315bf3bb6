import { mkdir, realpath, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa, type Options } from "execa";
import { afterAll, beforeAll } from "vitest";
import { instant } from "../stand-ins/wda/index.ts";
import { atlBin, scratchFolder } from "../support/atl.ts";
import { useNative } from "../support/native.ts";
import { startRealPages, type RealPages } from "../support/real-pages.ts";
import { startSite, type TestSite } from "../support/site.ts";
import { serveShop } from "./shop.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** A user's terminal, with `atl` on its PATH, beside an ATL that has a browser and a phone. */
export function useTerminal() {
  const running = useNative({ timing: instant, args: ["--allow-domain", "127.0.0.1", "localhost"] });
  const own = {} as { site: TestSite; real: RealPages; folder: string; env: Record<string, string> };
  beforeAll(async () => {
    [own.site, own.real] = await Promise.all([startSite(), startRealPages()]);
    serveShop(own.site);
    own.folder = await realpath(await scratchFolder());
    const bin = join(own.folder, "bin");
    await mkdir(bin);
    await symlink(atlBin, join(bin, "atl"));
    own.env = { ...running.atl.env, PATH: `${bin}:${process.env.PATH}`, TMPDIR: own.folder };
    Object.assign(running, own);
  });
  afterAll(() => Promise.all([own.site?.stop(), own.real?.stop(), rm(own.folder, { recursive: true })]));

  /** Never rejects: the caller looks at `exitCode`. */
  async function run(program: string, args: string[], options: Options = {}) {
    const { stdout, stderr, exitCode } = await execa(program, args, {
      cwd: own.folder,
      input: "",
      reject: false,
      ...options,
      env: { ...own.env, ...options.env },
    });
    return { stdout: stdout as string, stderr: stderr as string, exitCode };
  }

  /** The output of a program that must succeed. */
  async function output(program: string, args: string[], options?: Options) {
    const { stdout, stderr, exitCode } = await run(program, args, options);
    if (exitCode !== 0) throw new Error(`${program} ${args.join(" ")}\n${stdout}\n${stderr}`);
    return stdout;
  }

  return Object.assign(running, own, {
    run,
    output,
    cli: (...args: string[]) => output("atl", args),
    /** The page's own state, read behind the back of the interface under test. */
    value: async (script: string) =>
      (await running.atl.browser.ok("evaluate", { script, changes: false })).value,
  });
}
