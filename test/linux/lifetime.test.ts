import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, startAtl } from "../support/atl.ts";
import { environmentOf, isRunning, processTree } from "./processes.ts";

test.each(["SIGINT", "SIGKILL"] as const)(
  "%s leaves no process or file behind, though a page spins",
  async (signal) => {
    const atl = await startAtl();
    await atl.browser.ok("goto", { url: "data:text/html,<p>Busy" });
    expect(await atl.browser.send("evaluate", { script: "for (;;);", timeout: 1.5 })).toMatchObject({
      code: "page_hung",
    });
    const processes = processTree(atl.child.pid!);
    expect(processes.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["Xvfb", "gjs", "WebKitWebProcess"]),
    );
    const scratch = dirname(environmentOf(processes.find(({ name }) => name === "gjs")!.pid).XAUTHORITY!);
    await atl.stop(signal);
    await expect.poll(() => processes.filter(({ pid }) => isRunning(pid))).toEqual([]);
    await expect.poll(() => existsSync(scratch)).toBe(false);
  },
);

test("with no WebKit installed, ATL still answers, and says what to run", async () => {
  const empty = await scratchFolder();
  const atl = await startAtl({ env: { PATH: empty } });
  onTestFinished(() => atl.stop().then(() => rm(empty, { recursive: true })));
  expect(await atl.browser.send("getURL")).toMatchObject({
    code: "no_device",
    hint: expect.stringContaining("atl setup"),
  });
});
