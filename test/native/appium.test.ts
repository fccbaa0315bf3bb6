import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { remote } from "webdriverio";
import { createPhone, instant, startWda } from "../stand-ins/wda/index.ts";
import { scratchFolder, startAtl } from "../support/atl.ts";
import { useNative } from "../support/native.ts";

describe("with a real Appium server and XCUITest driver", () => {
  const app = useNative({ throughAppium: true, timing: instant });
  const { ok, send, open } = app;

  test("Appium's own client accepts the stand-in", async () => {
    const phone = createPhone(instant);
    const wda = await startWda(phone);
    onTestFinished(() => wda.stop());
    const capabilities = {
      ...(await app.appium!.capabilitiesFor(wda.url)),
      "appium:udid": "00008150-000B0B0000000002",
    };
    const driver = await remote({
      hostname: "127.0.0.1",
      port: app.appium!.port,
      capabilities,
      logLevel: "silent",
    });
    await driver.execute("mobile: launchApp", { bundleId: "com.apple.Preferences" });
    expect(await driver.getPageSource()).toMatch(/<AppiumAUT>[^]*label="General"/);
    await driver.$("~GENERAL").click();
    expect(phone.settings.page.title).toBe("General");
    await driver.deleteSession();
  });

  test("signs up, and the password reaches neither log", async () => {
    await open("test.atl.signup");
    await ok("fill", { name: "Email", value: "old" });
    await ok("fill", { name: "Email", value: "a@b.test" });
    expect((await ok("fill", { name: "Password", value: "Ŧiger", submit: true })).changes).toContain(
      "# Welcome",
    );
    expect(app.phone.signUp.account).toMatchObject({ email: "a@b.test", password: "Ŧiger" });
    expect((await ok("openURL", { url: "signup://confirmed" })).changes).toContain("is confirmed");
    expect(app.appium!.output()).toContain("/value");
    expect(app.appium!.output() + app.atl.output()).not.toContain("Ŧ");
  });

  test("makes gestures, sets wheels and answers alerts", async () => {
    await open("test.atl.controls");
    await ok("click", { name: "Inputs" });
    await ok("select", { name: "Expiry", value: ["May", "2027"] });
    await ok("swipe", { direction: "right" });
    await ok("click", { name: "Dialogs" });
    await ok("click", { name: "Rename" });
    await ok("dialog", { text: "Trip", button: "save" });
    expect(app.phone.controls.state).toMatchObject({ month: { value: "May" }, last: "Save Trip" });
    expect(await ok("screenshot")).toMatchObject({ width: 1170, scale: 3 });
    expect(await send("openApp", { bundleId: "test.atl.missing" })).toMatchObject({ code: "not_found" });
  });

  test("starts another session when its own is lost", async () => {
    app.wda.dropSession();
    expect(await open("com.apple.Preferences").catch(({ message }) => message)).toContain("session_lost");
    expect(await open("com.apple.Preferences")).toContain("cell General");
  });

  test("gives the device back when it stops", async () => {
    const requests = await app.requestsDuring(() => app.atl.stop());
    expect(requests.map(({ route }) => route)).toContain("DELETE ");
  });
});

describe("with a device cloud", async () => {
  const folder = await scratchFolder();
  const seen: { url?: string; login?: string; body: any }[] = [];
  const cloud = createServer((request, response) => {
    void json(request).then((body) => {
      seen.push({ url: request.url, login: request.headers.authorization, body });
      const message = `No free device for ${JSON.stringify(seen.at(-1))} with p@ss-S1`;
      response.writeHead(500).end(JSON.stringify({ value: { error: "session not created", message } }));
    });
  });
  await once(cloud.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(cloud.address() as AddressInfo).port}`;
  afterAll(() => {
    cloud.close();
    return rm(folder, { recursive: true });
  });

  const serve = async (url: string, capabilities: string) => {
    await writeFile(join(folder, "caps.json"), capabilities);
    return startAtl({
      args: ["--backend", "ios", "--appium-url", url, "--capabilities", join(folder, "caps.json")],
    });
  };

  test("sends its credentials and shows none, even when the server quotes them", async () => {
    const file =
      '\ufeff{\r\n\t"deviceName": "iPhone 17",\r\n\t"cloud:options": {"accessKey": "key-S2"},\r\n}';
    const atl = await serve(`http://me:p%40ss-S1@${host}/path-token-S3/wd/hub`, file);
    onTestFinished(() => atl.stop());

    const reply = await atl.native.send("observe");
    expect(reply).toMatchObject({ code: "no_device", error: expect.stringContaining("No free device") });
    const login = Buffer.from("me:p@ss-S1").toString("base64");
    expect(seen[0]).toMatchObject({ url: "/path-token-S3/wd/hub/session", login: `Basic ${login}` });
    expect(seen[0]!.body.capabilities.alwaysMatch).toEqual({
      platformName: "iOS",
      "appium:automationName": "XCUITest",
      "appium:deviceName": "iPhone 17",
      "cloud:options": { accessKey: "key-S2" },
    });
    const status = await (await fetch(`${atl.native.url}/status`)).json();
    expect(status).toMatchObject({ backend: "appium", ready: false });
    expect(JSON.stringify([reply, status, atl.output()])).not.toMatch(new RegExp(`-S\\d|${login}`));
  });

  test.each([
    ['{"cloud:options": {\n // mine\n "accessKey": "key-S2"}}', /line 2/],
    ['{"platformName": "Android", "accessKey": "key-S2"}', /other than iOS/],
  ])("refuses %j, and does not quote it", async (file, cause) => {
    const { message } = await serve(`http://${host}`, file).then(
      (atl) => atl.stop(),
      (error) => error,
    );
    expect(message).toMatch(cause);
    expect(message).not.toContain("key-S2");
  });
});
