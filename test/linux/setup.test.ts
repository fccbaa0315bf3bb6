import { spawnSync } from "node:child_process";
import { readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { atlBin, scratchFolder } from "../support/atl.ts";

/** Runs `atl setup` on a system whose only programs are these scripts. */
async function setUpWith(scripts: Record<string, string>, ...args: string[]) {
  const bin = await scratchFolder();
  onTestFinished(() => rm(bin, { recursive: true }));
  const log = join(bin, "log");
  await writeFile(log, "");
  await symlink("/usr/bin/env", join(bin, "env"));
  for (const [name, script] of Object.entries({ sudo: 'exec "$@"', ...scripts }))
    await writeFile(join(bin, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  const { status, stderr } = spawnSync(process.execPath, [atlBin, "setup", ...args], {
    env: { PATH: bin, LOG: log },
    encoding: "utf8",
  });
  return { status, stderr, calls: (await readFile(log, "utf8")).split("\n").filter(Boolean) };
}

const aptGet = 'echo "$*" >> "$LOG"';

test("setup installs what is missing, and says what and why", async () => {
  const { status, stderr, calls } = await setUpWith({ "apt-get": aptGet, gjs: "" }, "--tests");
  expect(status).toBe(0);
  expect(calls).toEqual(["update", expect.stringMatching(/^install .* xvfb .*chromium/)]);
  expect(calls[1]).not.toContain("gjs");
  expect(stderr).toMatch(/tests need: Xvfb, .*\nRunning: (sudo )?apt-get install/);
});

test("setup does nothing when all is there", async () => {
  expect(await setUpWith({ "apt-get": aptGet, gjs: "", Xvfb: "" })).toEqual({
    status: 0,
    stderr: "",
    calls: [],
  });
});

test("setup names the packages when it cannot install them", async () => {
  for (const scripts of [{ "apt-get": "exit 100" }, {}] as Record<string, string>[]) {
    const { status, stderr } = await setUpWith(scripts);
    expect(status).toBeGreaterThan(0);
    expect(stderr.trim().split("\n").at(-1)).toContain("gjs xvfb");
  }
});
