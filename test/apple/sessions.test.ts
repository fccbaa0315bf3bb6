import { expect, test } from "vitest";
import { Exit } from "../stand-ins/apple/index.ts";
import { Daemon } from "../stand-ins/safari/daemon.ts";
import { countOf, failure, macForTest, simulatorOf } from "./support.ts";

const work = { name: "work", ephemeral: true };

/** Its simulators have a webinspectord with no pages, which is all that opening a session needs. */
function macWithInspector() {
  return macForTest({
    runtimes: ["18.5", "26.2"],
    simulators: [simulatorOf("iPhone 16", "18.5", true)],
    async onBoot(_phone, socketPath) {
      const daemon = new Daemon();
      await daemon.listen(socketPath);
      return daemon;
    },
  });
}

test("a session is a simulator like the first, which the native port follows, and which goes with it", async () => {
  const mac = await macWithInspector();
  const atl = await mac.serve();
  const { browser, native } = atl;
  const inFront = async (params = {}) => (await native.ok("observe", params)).bundleId;
  await browser.ok("createSession", work);
  expect(mac.simulators[1]).toMatchObject({ state: "Booted", spec: { model: "iPhone-16", ios: "18.5" } });

  await native.ok("openApp", { bundleId: "Settings", session: "work" });
  await native.ok("appearance", { mode: "dark", session: "work" });
  expect(mac.simulators.map(({ ui }) => ui.appearance)).toEqual(["light", "dark"]);
  expect(await inFront()).toBe("com.apple.springboard");
  await browser.ok("switchSession", { name: "work" });
  expect([await inFront(), await inFront({ session: "default" })]).toEqual([
    "com.apple.Preferences",
    "com.apple.springboard",
  ]);

  await browser.ok("closeSession", { name: "work" });
  expect([mac.simulators, mac.running().length]).toEqual([[mac.simulator], 1]);
  expect(await inFront()).toBe("com.apple.springboard");
  expect(await native.send("observe", { session: "work" })).toMatchObject(
    failure("not_found", /no session/, /createSession/),
  );
  expect(countOf(mac, /build-for-testing/)).toBe(1);

  await browser.ok("createSession", work);
  await atl.stop();
  expect([mac.simulators, mac.running()]).toEqual([[mac.simulator], []]);
});

test("no simulator is left by a session that failed to open, was given up on, or was shut down", async () => {
  const mac = await macWithInspector();
  const { browser, native } = await mac.serve();
  await native.ok("observe");
  const noneLeft = () => expect.poll(() => mac.simulators.length).toBe(1);

  for (const step of [/bootstatus/, /getenv/]) {
    mac.intercept(step, () => Promise.reject(new Exit(1, "Out of memory")));
    expect(await browser.send("createSession", work)).toMatchObject({
      error: expect.stringContaining("Out of memory"),
    });
    await noneLeft();
  }

  for (const step of [/simctl create/, /bootstatus/]) {
    const [held, caller, deleted] = [mac.hold(step), new AbortController(), countOf(mac, /simctl delete/)];
    const body = JSON.stringify({ method: "createSession", params: work });
    const call = fetch(`${browser.url}/command`, { method: "POST", body, signal: caller.signal });
    await held.reached;
    caller.abort();
    await expect(call).rejects.toThrow("aborted");
    await expect.poll(async () => (await browser.ok("listSessions")).sessions).toHaveLength(1);
    held.release();
    await expect.poll(() => countOf(mac, /simctl delete/)).toBe(deleted + 1);
    await noneLeft();
  }

  await browser.ok("createSession", work);
  await native.ok("observe", { session: "work" });
  await mac.simulators[1]!.shutDown();
  expect(await native.send("observe", { session: "work" })).toMatchObject({ code: "device_lost" });
  await browser.ok("closeSession", { name: "work" });
  await noneLeft();
});
