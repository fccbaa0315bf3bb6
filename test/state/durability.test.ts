import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { scratchFolder, startAtl, type TestAtl } from "../support/atl.ts";
import { startSite, type TestSite } from "../support/site.ts";

describe.runIf(process.platform === "linux")("a saved state stays whole", () => {
  const bulk = 2_000_000;
  let home: string;
  let atl: TestAtl;
  let site: TestSite;

  const ok = (method: string, params = {}) => atl.browser.ok(method, params);
  const store = (letter: string) =>
    ok("evaluate", { script: `void (localStorage.bulk = "${letter}".repeat(${bulk}))` });

  /** The running server's writes fail part-way past this size, as they do on a full disk. */
  const limitFiles = (bytes: string) =>
    execFileSync("prlimit", [`--pid=${atl.child.pid}`, `--fsize=${bytes}:`]);

  beforeAll(async () => {
    home = await scratchFolder();
    [atl, site] = await Promise.all([startAtl({ home }), startSite()]);
    await ok("goto", { url: site.page("", { path: "/" }) });
  });
  afterAll(async () => {
    await Promise.all([atl?.stop(), site?.stop()]);
    await rm(home, { recursive: true, force: true });
  });

  test("when there is no room for the next", async () => {
    await store("a");
    const { path } = await ok("saveState");
    const before = await readFile(path, "utf8");
    await store("b");
    limitFiles(String(bulk / 2));
    const reply = await atl.browser.send("saveState");
    limitFiles("unlimited");
    expect(reply).toMatchObject({ code: "file_error" });
    expect((await readFile(path, "utf8")) === before).toBe(true);
    expect(await readdir(dirname(path))).toEqual(["default.json"]);
  });

  test("when it is a session's, and damaged: the session does not open over it", async () => {
    await ok("createSession", { name: "work" });
    await ok("closeSession", { name: "work" });
    const path = join(home, "sessions", "work.json");
    await writeFile(path, '{"cookies": [');
    expect(await atl.browser.send("createSession", { name: "work" })).toMatchObject({ code: "bad_file" });
    expect(await readFile(path, "utf8")).toBe('{"cookies": [');
  });

  test("when ATL is killed as it writes the next", async () => {
    await store("a");
    const { path } = await ok("saveState");
    await store("b");
    const watcher = watch(dirname(path));
    const saving = atl.browser.send("saveState").catch(() => undefined);
    await once(watcher, "change");
    await atl.stop("SIGKILL");
    watcher.close();
    await saving;

    atl = await startAtl({ home });
    expect(await ok("loadState")).toMatchObject({ origins: 1, skipped: [] });
    await ok("goto", { url: site.origin });
    const { value } = await ok("evaluate", {
      script: "[localStorage.bulk.length, new Set(localStorage.bulk).size]",
    });
    expect(value).toEqual([bulk, 1]);
  });
});
