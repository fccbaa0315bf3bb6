import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import getPort from "get-port";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { serveShop } from "../interfaces/shop.ts";
import { root } from "../interfaces/user.ts";
import { createPhone, instant, startWda } from "../stand-ins/wda/index.ts";
import { scratchFolder } from "../support/atl.ts";
import { startSite } from "../support/site.ts";

// Installs the last commit from the npm registry's packages, which takes a minute or two.
const timeout = 600_000;

const [folder, site, wda] = await Promise.all([scratchFolder(), startSite(), startWda(createPhone(instant))]);
const clone = join(folder, "clone");
serveShop(site);

beforeAll(() => execa("git", ["clone", "--quiet", root, clone]).then(() => undefined));
afterAll(() => Promise.all([site.stop(), wda.stop(), rm(folder, { recursive: true })]), timeout);

const sources = {
  async "npm pack"() {
    await execa({ cwd: clone })`npm ci --ignore-scripts`;
    const { stdout } = await execa({ cwd: clone })`npm pack --silent --pack-destination ${folder}`;
    return join(folder, stdout.split("\n").at(-1)!);
  },
  "a git URL": async () => `git+file://${clone}`,
};

const program = `
import { AtlError, createClient, type Result } from "agent-touch-layer";
import { connectToGrid } from "agent-touch-layer/grid";

const { browser, native } = createClient();
const page: Result<"browser", "getTitle"> = await browser.getTitle();
const { elements } = await native.snapshot({ interactiveOnly: true });
console.log(page.title.toUpperCase(), elements[0]?.ref, typeof connectToGrid, AtlError.name);

export function mistakes() {
  // @ts-expect-error: the URL is required
  void browser.goto({});
  // @ts-expect-error: only the native port has this
  void browser.openApp({ bundleId: "com.apple.Preferences" });
  // @ts-expect-error: a title is no number
  return page.title.toFixed();
}`;

test.for(Object.entries(sources))(
  "installed from %s, it does the main job",
  { timeout },
  async ([name, source]) => {
    const cwd = join(folder, name);
    await mkdir(cwd);
    await writeFile(join(cwd, "package.json"), JSON.stringify({ type: "module" }));
    await execa({ cwd })`npm install ${await source()} @types/node@20`;

    const [port, nativePort] = [await getPort(), await getPort()];
    const env = {
      ATL_HOME: join(cwd, "home"),
      ATL_URL: `http://127.0.0.1:${port}`,
      ATL_NATIVE_URL: `http://127.0.0.1:${nativePort}`,
    };
    const sh = execa({ cwd, env });
    const atl = join(cwd, "node_modules/.bin/atl");
    const server = sh`${atl} serve --port ${port} --native-port ${nativePort} --wda-url ${wda.url}`;
    onTestFinished(async () => {
      server.kill("SIGINT");
      await server;
    });
    await sh`${atl} status --wait`;

    await sh`${atl} goto ${site.origin}/login`;
    await sh`${atl} captureForVision . page`;
    expect((await sh`pdftotext page.pdf -`).stdout).toContain("Remember me");
    expect((await sh`${atl} click ${"Sign in"}`).stdout).toContain("Welcome back");
    expect((await sh`${atl} content`).stdout).toContain("# Welcome back");
    await sh`${atl} openApp com.apple.Preferences --relaunch`;
    expect((await sh`${atl} native click Wi-Fi`).stdout).toContain("Networks");
    const helpers = "source node_modules/agent-touch-layer/scripts/atl-helper.sh; atl_screenshot app.png";
    await sh`bash -ec ${helpers}`;
    expect((await readFile(join(cwd, "app.png"))).subarray(1, 4).toString()).toBe("PNG");

    // A tool fails to load if it needs a package that only the checkout has.
    for (const tool of ["mcp", "view", "run", "record", "doctor"]) await sh`${atl} ${tool} --help`;

    await writeFile(join(cwd, "main.ts"), program);
    await sh`${join(root, "node_modules/.bin/tsc")} --strict --module nodenext --target es2022 --types node main.ts`;
    expect((await sh`node main.js`).stdout).toBe("ACCOUNT e0 function AtlError");
  },
);
