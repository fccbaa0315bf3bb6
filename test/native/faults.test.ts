import { beforeEach, expect, onTestFinished, test } from "vitest";
import { instant, rect, startWda } from "../stand-ins/wda/index.ts";
import { startAtl } from "../support/atl.ts";
import { backend, useNative } from "../support/native.ts";

const app = useNative({ timing: instant });
const { ok, send, open, outline } = app;
const controls = "test.atl.controls";

beforeEach(async () => {
  await open(controls);
});

test("an unknown bundle id is not found, and the app in front stays", async () => {
  expect(await send("openApp", { bundleId: "test.atl.missing" })).toMatchObject({
    code: "not_found",
    error: expect.stringContaining("test.atl.missing"),
  });
  expect(await ok("appState")).toMatchObject({ bundleId: controls, state: "running" });
});

test("a crash is reported once, and the app opens again", async () => {
  expect(await send("click", { name: "Crash" })).toMatchObject({
    code: "app_crashed",
    bundleId: controls,
    mayHaveActed: true,
  });
  expect(await ok("appState")).toMatchObject({ bundleId: controls, state: "crashed" });
  expect(await outline()).toContain("icon Controls");
  expect((await ok("openApp", { bundleId: controls })).outline).toContain("button Crash");
});

test("after a crash between commands, no tap lands on the home screen", async () => {
  await app.phone.terminate(controls);
  const touches = app.phone.touches.length;
  expect(await send("tap", { x: 50, y: 100 })).toMatchObject({ code: "app_crashed" });
  expect(app.phone.touches).toHaveLength(touches);
});

test("a crash just before a tap lands is reported, though the tap opens another app", async () => {
  const tap = app.wda.stall("POST /wda/tap");
  const reply = send("tap", { x: 50, y: 100 });
  await tap.reached;
  await app.phone.terminate(controls);
  tap.release();
  expect(await reply).toMatchObject({ code: "app_crashed", bundleId: controls, mayHaveActed: true });
  expect(app.phone.front).toBe(app.phone.settings.bundleId);
});

test.each([true, false])("an app that ends as it starts has crashed (changes: %s)", async (changes) => {
  const bundleId = "test.atl.broken";
  app.phone.install({
    bundleId,
    name: "Broken",
    views: () => [],
    cameToFront: () => app.phone.terminate(bundleId),
  });
  expect(await send("openApp", { bundleId, changes })).toMatchObject({ code: "app_crashed" });
});

test("a frozen app is named as such, and a relaunch ends it", async () => {
  app.phone.frozen.add(controls);
  expect(await send("observe")).toMatchObject({ code: "app_frozen" });
  expect(await open(controls)).toContain("button Crash");
});

test("an app that is never idle is read all the same, and the next app is guarded again", async () => {
  const bundleId = "test.atl.player";
  let frame = 0;
  app.phone.install({
    bundleId,
    name: "Player",
    views: () => [{ type: "Button", label: "Pause", rect: rect(20, 100, 80, 44) }],
    screenshot: async () => Buffer.from([frame++]),
  });
  app.phone.neverIdle.add(bundleId);
  expect(await open(bundleId)).toContain("button Pause");
  await open(controls);
  expect(app.wda.settings()).toMatchObject({ accessibilityDeadline: 5, respectSystemAlerts: true });
});

test("a launch that leaves the earlier app in front is no success", async () => {
  const bundleId = "test.atl.refused";
  const cameToFront = () => app.phone.terminate(bundleId).then(() => app.phone.launch(controls));
  app.phone.install({ bundleId, name: "Refused", views: () => [], cameToFront });
  expect(await send("openApp", { bundleId })).toMatchObject({ code: "app_crashed", bundleId });
});

test("a lost session is made again for a read, and input is never sent twice", async () => {
  app.wda.dropSession();
  expect(await outline()).toContain("cell Inputs");
  expect(app.wda.settings()).toMatchObject({ waitForIdleTimeout: 0 });

  const tap = app.wda.stall("POST /wda/tap");
  const reply = send("click", { name: "Inputs" });
  await tap.reached;
  app.wda.dropSession();
  tap.release();
  expect(await reply).toMatchObject({ code: "session_lost" });
  expect(await reply).not.toHaveProperty("mayHaveActed");
  expect(await outline()).toContain("# Catalog");
});

test("a stuck runner gets no more input, and is used again once it moves", async () => {
  const tap = app.wda.stall("POST /wda/tap");
  const requests = await app.requestsDuring(async () => {
    expect(await send("click", { name: "Inputs", timeout: 2 })).toMatchObject({
      code: "timeout",
      mayHaveActed: true,
    });
    const next = await send("click", { name: "Dialogs", timeout: 1 });
    expect(next).toMatchObject({ code: "runner_stuck" });
    expect(next).not.toHaveProperty("mayHaveActed");
    tap.release();
    expect(await outline()).toContain("# Inputs");
  });
  expect(requests.filter(({ route }) => route === "POST /wda/tap")).toHaveLength(1);
});

test("nothing is sent after a deadline", async () => {
  const touches = app.phone.touches.length;
  const read = app.wda.stall("GET /source");
  // With any longer, an unanswered read would count as a stuck runner.
  const slow = send("click", { name: "Inputs", timeout: 1.5 });
  await read.reached;
  const queued = send("tap", { x: 100, y: 200, timeout: 0.1 });
  for (const reply of await Promise.all([slow, queued])) {
    expect(reply).toMatchObject({ code: "timeout" });
    expect(reply).not.toHaveProperty("mayHaveActed");
  }
  read.release();
  expect(await outline()).toContain("# Catalog");
  expect(app.phone.touches).toHaveLength(touches);
});

test("a runner that went away is named, and is found again when it is back", async () => {
  await app.wda.stop();
  expect(await send("observe")).toMatchObject({ code: "no_device" });
  expect(await (await fetch(`${app.atl.native.url}/status`)).json()).toMatchObject({ ready: false });
  app.wda = await startWda(app.phone, app.wda.port);
  expect(await outline()).toContain("# Catalog");
});

test.runIf(backend === "wda")("with no device, the port answers and says how to get one", async () => {
  const atl = await startAtl({ args: ["--backend", "webkit"] });
  onTestFinished(() => atl.stop());
  expect(await (await fetch(`${atl.native.url}/ping`)).json()).toEqual({ status: "ok", mode: "native" });
  expect(await atl.native.send("openApp", { bundleId: controls })).toMatchObject({
    code: "no_device",
    hint: expect.stringContaining("--wda-url"),
  });
  for (const method of ["appState", "openBrowser"])
    expect(await atl.native.ok(method)).toMatchObject({ mode: "browser", bundleId: null });
});
