import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startMac, type Simulator, type TestMac } from "../stand-ins/apple/index.ts";
import { instant } from "../stand-ins/wda/index.ts";
import { atlBin, startAtl, type TestAtl } from "../support/atl.ts";
import { failure } from "./support.ts";

let mac: TestMac;
let atl: TestAtl;
let simulator: Simulator;
const ok = (method: string, params = {}) => atl.native.ok(method, params);
const send = (method: string, params = {}) => atl.native.send(method, params);
const shop = { bundleId: "com.example.shop" };
const signUp = { bundleId: "test.atl.signup" };

beforeAll(async () => {
  mac = await startMac({ timing: instant });
  simulator = mac.simulator;
  atl = await startAtl({ args: ["--backend", "ios"], env: mac.env });
  await ok("observe");
});
afterAll(async () => {
  await atl.stop();
  await mac.stop();
});

async function appFolder(name: string, platform = "iphonesimulator") {
  const path = join(atl.home, `${name}.app`);
  const info = { CFBundleIdentifier: shop.bundleId, CFBundleName: name, DTPlatformName: platform };
  const entries = Object.entries(info).map(([key, value]) => `<key>${key}</key><string>${value}</string>`);
  await mkdir(path, { recursive: true });
  await writeFile(join(path, "Info.plist"), `<plist><dict>${entries.join("")}</dict></plist>`);
  return path;
}

describe("apps", () => {
  test("are installed, listed, reset and removed, and none of that is taken for a crash", async () => {
    const app = { ...shop, name: "Café $(Shop)", version: "1", system: false };
    expect(await ok("installApp", { path: await appFolder(app.name) })).toEqual(app);
    const { apps } = await ok("listApps", { system: false });
    expect(apps.map(({ name }: any) => name)).toEqual([app.name, "Controls", "Sign Up"]);

    for (const [method, params] of [
      ["installApp", { path: await appFolder(app.name) }],
      ["resetApp", shop],
      ["uninstallApp", shop],
    ] as const) {
      await ok("openApp", shop);
      await ok(method, params);
      expect(await ok("observe")).toMatchObject({ bundleId: "com.apple.springboard" });
    }
    expect(simulator.phone.apps.has(shop.bundleId)).toBe(false);
  });

  test("resetApp drops permissions, and the shared keychain only when asked", async () => {
    await ok("installApp", { path: await appFolder("Shop") });
    await ok("permission", { ...shop, action: "grant", service: "photos" });
    expect(simulator.permissions).toEqual({ [shop.bundleId]: { photos: "grant" } });
    simulator.keychain.add("token");
    await ok("resetApp", shop);
    expect([simulator.permissions, simulator.keychain.size]).toEqual([{}, 1]);
    await ok("resetApp", { ...shop, keychain: true });
    expect(simulator.keychain.size).toBe(0);
  });

  test("what cannot be installed says why", async () => {
    expect(await send("installApp", { path: join(atl.home, "None.app") })).toMatchObject({
      code: "not_found",
    });
    expect(await send("installApp", { path: atl.home })).toMatchObject(
      failure("bad_file", /not an app/, /\.app folder/),
    );
    expect(await send("installApp", { path: await appFolder("Phone", "iphoneos") })).toMatchObject(
      failure("device_error", /matching arch/, /iphonesimulator/),
    );
  });

  test.each([
    ["uninstallApp", {}],
    ["resetApp", {}],
    ["permission", { action: "grant", service: "all" }],
    ["push", { body: "Hello" }],
    ["logs", {}],
  ])("%s fails for an app that is not there, though simctl would not", async (method, params) => {
    const reply = await send(method, { ...params, bundleId: "test.atl.singup" });
    expect(reply).toMatchObject(failure("not_found", /No app/, /test\.atl\.signup/));
  });

  test("neither a part of iOS nor the runner can be removed", async () => {
    expect(await send("resetApp", { bundleId: "com.apple.Preferences" })).toMatchObject({
      code: "unsupported",
    });
    const runner = { bundleId: "com.facebook.WebDriverAgentRunner.xctrunner" };
    expect(await send("uninstallApp", runner)).toMatchObject({ code: "not_found" });
  });
});

test("location takes southern and tiny numbers, from the CLI too", async () => {
  await execa(process.execPath, [atlBin, "location", "-33.8568", "0.0000001"], { env: atl.env });
  expect(simulator.location).toBe("-33.8568000,0.0000001");
  for (const half of [{}, { latitude: 1 }, { longitude: 0, clear: true }]) {
    expect(await send("location", half)).toMatchObject({ code: "bad_request" });
  }
  await ok("location", { clear: true });
  expect(simulator.location).toBeUndefined();
});

test("push sends text or a payload as given, within Apple's limit", async () => {
  const alert = { title: 'Say "hi"', body: "Größe 👕\n$HOME" };
  const payload = { aps: { badge: 2 }, order: 7 };
  await ok("push", { ...signUp, ...alert });
  await ok("push", { ...signUp, payload });
  expect(await send("push", { ...signUp, body: "é".repeat(2100) })).toMatchObject({ code: "too_large" });
  for (const bad of [{}, { payload: { order: 7 } }, { payload, body: "Both" }]) {
    expect(await send("push", { ...signUp, ...bad })).toMatchObject({ code: "bad_request" });
  }
  expect(simulator.pushes.map((push) => push.payload)).toEqual([{ aps: { alert } }, payload]);
});

test("the clipboard keeps every character", async () => {
  const text = "-n Größe 👕\r\n\n";
  await ok("clipboard", { text });
  expect([simulator.phone.clipboard, await ok("clipboard")]).toEqual([text, { text }]);
});

test("appearance is read back, and a setting that did not take is an error", async () => {
  const wanted = { mode: "dark", textSize: "accessibility-large" };
  await ok("appearance", wanted);
  expect(await ok("appearance")).toEqual({ ...wanted, contrast: "disabled" });
  mac.intercept(/ui \S+ appearance light/, () => "");
  expect(await send("appearance", { mode: "light" })).toMatchObject(
    failure("value_rejected", /is dark/, /iOS/),
  );
});

test("statusBar fixes, reads and clears", async () => {
  await ok("statusBar", { time: "9:41", batteryLevel: 0, operatorName: "" });
  expect(simulator.statusBar).toEqual({ time: "9:41", batteryLevel: "0", operatorName: "" });
  expect((await ok("statusBar")).overrides).toContain("Time: 9:41");
  mac.intercept(/override/, () => "");
  expect(await send("statusBar", { batteryLevel: 50 })).toMatchObject({ code: "value_rejected" });
  expect(await ok("statusBar", { clear: true })).toEqual({ overrides: [] });
});

test("addMedia adds nothing if one file is missing, and names a kind that iOS refuses", async () => {
  const [photo, notes] = ["a photo.png", "notes.txt"].map((name) => join(atl.home, name)) as [string, string];
  await Promise.all([writeFile(photo, ""), writeFile(notes, "")]);
  expect(await send("addMedia", { paths: [photo, `${photo}.gone`] })).toMatchObject({ code: "not_found" });
  expect(await send("addMedia", { paths: [notes] })).toMatchObject(
    failure("bad_file", /notes\.txt/, /vCard/),
  );
  expect(await ok("addMedia", { paths: [photo] })).toEqual({ added: 1 });
  expect(simulator.media).toEqual([photo]);
});

test("logs are filtered by app, level, age and text, and show no password", async () => {
  await ok("openApp", signUp);
  await ok("fill", { name: "Password", value: "hunter2-secret" });
  simulator.log.push(
    { process: "SignUp", message: "Old", secondsAgo: 600 },
    { process: "SignUp", message: "Detail", level: "Debug" },
    { process: "SignUp", message: 'Sent "hunter2-secret"' },
    { process: "SignUp", message: "Refused", level: "Fault" },
    { process: "locationd", message: "Moved" },
    { process: "WebDriverAgentRunner-Runner", message: "Type '1234' into SecureTextField" },
  );
  const messages = async (params: object) =>
    (await ok("logs", params)).entries.map(({ message }: any) => message);
  expect(await messages({})).toEqual(['Sent "[hidden]"', "Refused", "Moved"]);
  expect(await messages({ ...signUp, level: "debug", seconds: 900 })).toEqual([
    "Old",
    "Detail",
    'Sent "[hidden]"',
    "Refused",
  ]);
  expect(await messages({ level: "error" })).toEqual(["Refused"]);
  expect(await messages({ text: 'SENT "' })).toHaveLength(1);
  expect(await messages({ text: "hunter" })).toEqual([]);
  expect(await ok("logs", { limit: 1 })).toMatchObject({ entries: [{ process: "locationd" }], total: 3 });
});

test("a video outlasts a failed save", async () => {
  const path = join(atl.home, "videos", "run.mp4");
  expect(await send("recordVideo", { action: "stop", path })).toMatchObject({ code: "not_found" });
  await ok("recordVideo", { action: "start" });
  expect(await send("recordVideo", { action: "start" })).toMatchObject({ code: "already_exists" });
  expect(await send("recordVideo", { action: "stop" })).toMatchObject({ code: "bad_request" });
  expect(await send("recordVideo", { action: "stop", path: atl.home })).toMatchObject({ code: "file_error" });
  expect(await ok("recordVideo", { action: "stop", path })).toEqual({ recording: false, path, bytes: 16 });
  expect(await readFile(path, "latin1")).toContain("ftyp");
});

test("with --wda-url they use the booted simulator, and are unsupported without one", async () => {
  const listApps = async (backend: string) => {
    const attached = await startAtl({
      args: ["--backend", backend, "--wda-url", simulator.wda!.url],
      env: mac.env,
    });
    return attached.native.send("listApps").finally(() => attached.stop());
  };
  expect(await listApps("webkit")).toMatchObject(
    failure("unsupported", /needs a simulator/, /--backend ios/),
  );
  expect(await listApps("ios")).toMatchObject({ success: true });
});
