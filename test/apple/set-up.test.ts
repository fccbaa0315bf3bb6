import { describe, expect, onTestFinished, test } from "vitest";
import { Exit } from "../stand-ins/apple/index.ts";
import { createPhone, instant, startWda } from "../stand-ins/wda/index.ts";
import { startSite } from "../support/site.ts";
import { countOf, failure, macForTest, simulatorOf, statusOf } from "./support.ts";

const runtimes = ["18.5", "26.2", "27.0"];
const doctor = ["doctor", "--backend", "ios"];

describe("choosing a simulator", () => {
  test("with none booted, boots the newest plain iPhone that this Xcode knows, and leaves it booted", async () => {
    const mac = await macForTest({
      runtimes,
      simulators: [
        simulatorOf("iPhone 16", "18.5"),
        simulatorOf("iPhone 17 Pro", "26.2"),
        simulatorOf("iPhone 17", "26.2"),
        simulatorOf("iPhone 17", "27.0"),
        simulatorOf("iPhone 17", "26.4"),
        simulatorOf("iPad A16", "26.2", true),
      ],
    });
    const atl = await mac.serve();
    await atl.native.ok("openApp", { bundleId: "Settings" });
    expect(await statusOf(atl.native)).toMatchObject({ device: "iPhone 17 (iOS 26.2)", ready: true });

    const { stdout } = await mac.atl(["devices"]);
    expect(stdout.replace(/ +[\dA-F-]{36} +/g, ": ").split("\n")).toEqual([
      "iPhone 17 (iOS 27.0): Shutdown",
      "iPhone 17 (iOS 26.2): Booted, in use by ATL",
      "iPhone 17 Pro (iOS 26.2): Shutdown",
      "iPad A16 (iOS 26.2): Booted",
      "iPhone 16 (iOS 18.5): Shutdown",
    ]);
    expect((await mac.atl(doctor, atl.env)).stdout).toMatch(
      /ok +XCTest runner: built[^]*ok +Ports: ATL runs/,
    );

    await atl.stop();
    expect(mac.simulators[2]).toMatchObject({ state: "Booted", runner: undefined });
    expect(mac.running()).toEqual([]);
  });

  test("takes a runtime a minor version ahead of the SDK before an older or a later iOS", async () => {
    const versions = ["18.5", "26.3", "27.0"];
    const simulators = versions.map((ios) => simulatorOf("iPhone 16", ios));
    const mac = await macForTest({ runtimes: versions, simulators });
    expect((await mac.atl(["devices"])).stdout).toMatch(/iOS 26.3.*the default/);
  });

  test("takes the one booted iPhone, unless ATL made it", async () => {
    const own = { ...simulatorOf("iPhone 17", "26.2", true), name: "ATL-0123abcd work" };
    const simulators = [simulatorOf("iPhone 16", "18.5", true), simulatorOf("iPhone 17", "26.2"), own];
    const mac = await macForTest({ runtimes, simulators });
    const { devices } = JSON.parse((await mac.atl(["devices", "--json"])).stdout);
    expect(devices.filter((device: any) => device.isDefault)).toMatchObject([{ udid: mac.simulator.udid }]);
  });

  test("lists two booted iPhones, and goes on once one is shut down", async () => {
    const simulators = [simulatorOf("iPhone 16", "18.5", true), simulatorOf("iPhone 17", "26.2", true)];
    const mac = await macForTest({ runtimes, simulators });
    const atl = await mac.serve();
    const both = new RegExp(`${mac.simulators[1]!.udid}.*${mac.simulator.udid}`);
    expect(await atl.native.send("observe")).toMatchObject(failure("ambiguous", both, /--device UDID/));
    await mac.simulators[1]!.shutDown();
    await atl.native.ok("observe");
    expect(mac.simulator.runner).toBeDefined();
  });

  test("--device takes a name or a UDID, as they are really typed", async () => {
    const simulators = [simulatorOf("iPad A16", "18.5"), simulatorOf("iPhone 17", "26.2", true)];
    const mac = await macForTest({ runtimes, simulators });
    const chosen = async (device: string) => (await mac.atl([...doctor, "--device", device])).stdout;
    expect(await chosen("ipad\u00a0a16 ")).toContain("ok    Simulator: iPad A16 (iOS 18.5)");
    expect(await chosen(mac.simulator.udid.toLowerCase())).toContain("ok    Simulator: iPad A16 (iOS 18.5)");
    expect(await chosen("iPhone17")).toMatch(/FAIL +Simulator: There is no .*\n.*iPhone 17.*atl devices/);
  });

  test("with no simulator, makes one for as long as it runs", async () => {
    const mac = await macForTest({ simulators: [] });
    const atl = await mac.serve();
    await atl.native.ok("observe");
    expect(mac.simulators).toMatchObject([{ spec: { model: "iPhone-17" }, state: "Booted" }]);
    await atl.stop();
    expect(mac.simulators).toEqual([]);
  });
});

describe("a Mac that is not ready", () => {
  test("each fault gives its fix on both ports, and the next command after the fix works", async () => {
    const mac = await macForTest({ runtimes: [] });
    mac.xcode.problem = "commandLineTools";
    const atl = await mac.serve();
    const noXcode = failure("setup_failed", /Xcode is not installed/, /xcode-select --switch/);
    expect(await atl.native.send("observe")).toMatchObject(noXcode);
    expect(await atl.browser.send("getURL")).toMatchObject(noXcode);
    expect(await statusOf(atl.browser)).toMatchObject({
      ready: false,
      detail: expect.stringMatching(/App Store/),
    });

    mac.xcode.problem = "licence";
    expect(await atl.native.send("observe")).toMatchObject(
      failure("setup_failed", /licence/, /-license accept/),
    );
    Object.assign(mac.xcode, { problem: undefined, version: "14.3" });
    expect(await atl.native.send("observe")).toMatchObject(
      failure("setup_failed", /14.3 is too old/, /Update/),
    );
    mac.xcode.version = "26.2";
    expect(await atl.native.send("observe")).toMatchObject(
      failure("setup_failed", /no iOS Simulator runtime/, /-downloadPlatform iOS/),
    );

    expect(await mac.atl(["setup", "--backend", "ios"])).toMatchObject({ exitCode: 0 });
    await mac.simulator.shutDown();
    mac.intercept(/bootstatus/, () => Promise.reject(new Exit(60, "launchd_sim may have crashed")));
    expect(await atl.native.send("observe")).toMatchObject(
      failure("setup_failed", /did not boot: .*launchd_sim/, /simctl erase/),
    );
    await atl.native.ok("observe");
  });

  test("atl setup downloads a runtime only when there is none, and fails if that fails", async () => {
    const mac = await macForTest({ runtimes: [] });
    mac.intercept(/-downloadPlatform/, () => Promise.reject(new Exit(70, "The network is offline.")));
    const offline = await mac.atl(["setup", "--backend", "ios"]);
    expect(offline).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/offline[^]*no iOS Simulator runtime/),
    });
    mac.runtimes.push("26.2");
    expect(await mac.atl(["setup", "--backend", "ios"])).toMatchObject({ exitCode: 0, stderr: "" });
    expect(countOf(mac, /-downloadPlatform/)).toBe(1);
  });
});

describe("serve --setup, which is what npm start runs", () => {
  test("downloads the runtime that an updated Xcode lacks, though an older one is there", async () => {
    const mac = await macForTest({ runtimes: ["18.5"], simulators: [simulatorOf("iPhone 16", "18.5")] });
    expect((await mac.atl(doctor)).stdout).toMatch(/FAIL +iOS runtime: .*iOS 26.2.*\n.*-downloadPlatform/);
    await (await mac.serve("--setup")).native.ok("observe");
    expect(mac.runtimes).toEqual(["18.5", "26.2"]);
  });

  test("needs Xcode only for a simulator of its own", async () => {
    const [mac, wda] = await Promise.all([macForTest(), startWda(createPhone(instant))]);
    onTestFinished(() => wda.stop());
    mac.xcode.problem = "commandLineTools";
    await expect(mac.serve("--setup")).rejects.toThrow(/Xcode is not installed/);
    await (await mac.serve("--setup", "--wda-url", wda.url)).native.ok("observe");
    const throughAppium = await mac.serve("--setup", "--appium-url", wda.url);
    expect(await statusOf(throughAppium.native)).toMatchObject({ backend: "appium" });
  });
});

describe("atl doctor", () => {
  test("passes on a Mac that is ready, and starts nothing", async () => {
    const mac = await macForTest();
    const { exitCode, stdout } = await mac.atl([...doctor, "--json"]);
    expect(JSON.parse(stdout).checks.map(({ name, ok }: any) => `${name} ${ok}`)).toEqual(
      ["Xcode", "iOS runtime", "Simulator", "XCTest runner", "ATL_HOME", "Ports"].map(
        (name) => `${name} true`,
      ),
    );
    expect(exitCode).toBe(0);
    expect(countOf(mac, /boot|create|build-for-testing/)).toBe(0);
  });

  test("gives the fix for no Xcode, an ATL_HOME that cannot be written and a taken port", async () => {
    const [mac, site] = await Promise.all([macForTest(), startSite()]);
    const env = { PATH: "/nowhere", ATL_HOME: `${import.meta.filename}/home`, ATL_URL: site.origin };
    const { exitCode, stdout } = await mac.atl(doctor, env).finally(() => site.stop());
    expect(stdout).toMatch(/FAIL +Xcode: Xcode is not installed.\n.*App Store/);
    expect(stdout).toMatch(/FAIL +ATL_HOME: .*\n.*permissions/);
    expect(stdout).toMatch(/FAIL +Ports: Cannot listen on port \d+.*\n.*--port/);
    expect(exitCode).toBe(1);
  });

  test("on Linux, names each missing package", async () => {
    const mac = await macForTest();
    const { exitCode, stdout } = await mac.atl(["doctor"], { PATH: "/nowhere" });
    expect(stdout).toMatch(/FAIL +Xvfb: missing\n.*atl setup.*xvfb.*\nok +WebKitGTK/);
    expect(exitCode).toBe(1);
  });
});
