import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Exit, type Call } from "../stand-ins/apple/index.ts";
import { countOf, failure, macForTest, statusOf } from "./support.ts";

const [build, launch] = [/build-for-testing/, /test-without-building/];
const settings = { bundleId: "com.apple.Preferences" };

describe("building", () => {
  test("happens once for each Xcode, and a command's time does not run meanwhile", async () => {
    const mac = await macForTest();
    const building = mac.hold(build);
    const first = await mac.serve();
    await building.reached;
    const reply = first.native.send("observe");
    expect(await statusOf(first.browser)).toMatchObject({ ready: true });
    expect(await statusOf(first.native)).toMatchObject({
      ready: false,
      detail: expect.stringMatching(/^Building/),
    });
    building.release();
    expect(await reply).toMatchObject({ success: true });
    await first.stop();

    for (const [xcodeBuild, builds] of [["17C52", 1] as const, ["17D1", 2] as const]) {
      mac.xcode.build = xcodeBuild;
      const atl = await mac.serve();
      await atl.native.ok("observe");
      await atl.stop();
      expect(countOf(mac, build)).toBe(builds);
    }
  });

  test("a failure gives the compiler's words and the log, and is tried again", async () => {
    const mac = await macForTest();
    const failing = mac.intercept(
      build,
      (call) => {
        call.print("FBSession.m:12:9: fatal error: 'XCTest/XCTest.h' file not found\n");
        throw new Exit(65, "** TEST BUILD FAILED **");
      },
      { every: true },
    );
    const atl = await mac.serve();
    const reply = await atl.native.send("observe");
    expect(reply).toMatchObject(
      failure("setup_failed", /did not build: .*XCTest.h' file not found/, /build\.log/),
    );
    expect(await readFile(/See (\S+)/.exec(reply.hint)![1]!, "utf8")).toContain("TEST BUILD FAILED");
    expect((await mac.atl(["doctor", "--backend", "ios"])).stdout).toMatch(
      /FAIL +XCTest runner: .*\n.*build\.log/,
    );
    failing.end();
    await expect.poll(() => atl.native.send("observe")).toMatchObject({ success: true });
  });
});

describe("starting", () => {
  /** As if another program took the runner's port between its choice and its use. */
  async function takePort({ runnerEnv }: Call) {
    const squatter = createServer((socket) => socket.destroy());
    onTestFinished(() => void squatter.close());
    await once(squatter.listen(Number(runnerEnv.USE_PORT), "127.0.0.1"), "listening");
  }

  test("is on loopback, with the video port closed, and moves on from a taken port", async () => {
    const mac = await macForTest();
    mac.intercept(launch, takePort);
    let address: string | undefined;
    mac.intercept(launch, ({ runnerEnv }) => void (address = runnerEnv.USE_IP));
    const atl = await mac.serve();
    await atl.native.ok("observe");
    expect(address).toBe("127.0.0.1");
    const video = connect(mac.simulator.runner!.videoPort, "127.0.0.1");
    await expect(once(video, "connect")).rejects.toMatchObject({ code: "ECONNREFUSED" });
  });

  test("says why when every port is taken, or the runner ends at once", async () => {
    const mac = await macForTest();
    const taking = mac.intercept(launch, takePort, { every: true });
    mac.intercept(
      launch,
      () => Promise.reject(new Exit(65, "Testing failed:\n\tFailed to install the test runner.")),
      { every: true },
    );
    const atl = await mac.serve();
    expect(await atl.native.send("observe")).toMatchObject(
      failure("setup_failed", /each was taken/, /firewall/),
    );
    taking.end();
    await expect
      .poll(() => atl.native.send("observe"))
      .toMatchObject(failure("setup_failed", /did not start: .*Failed to install/, /simctl shutdown/));
  });
});

describe("faults", () => {
  test("the runner crashes, between commands and during one, and then the simulator shuts down", async () => {
    const mac = await macForTest();
    const { simulator } = mac;
    const { native } = await mac.serve();
    await native.ok("openApp", settings);

    await simulator.endRunner({ crash: true });
    expect((await native.ok("observe")).outline).toContain("General");

    const tapping = simulator.wda!.stall("POST /wda/tap");
    const tap = native.send("tap", { x: 5, y: 5, changes: false });
    await tapping.reached;
    await simulator.endRunner({ crash: true });
    expect(await tap).toMatchObject({
      ...failure("device_lost", /runner stopped during/, /starts it again/),
      mayHaveActed: true,
    });
    expect((await native.ok("observe")).outline).toContain("General");
    expect(simulator.phone.touches).toEqual([]);
    expect(mac.running()).toHaveLength(1);

    const reading = simulator.wda!.stall("GET /source");
    const observe = native.send("observe");
    await reading.reached;
    await simulator.shutDown();
    expect(await observe).toMatchObject(
      failure("device_lost", /iPhone 17 .* was shut down/, /boots it again/),
    );
    expect(await native.ok("observe")).toMatchObject({ bundleId: "com.apple.springboard" });

    await simulator.shutDown();
    expect(await native.send("listApps")).toMatchObject(
      failure("device_lost", /was shut down/, /boots it again/),
    );
    await native.ok("listApps");
    expect(countOf(mac, build)).toBe(1);
  });

  test("kill -9 of ATL leaves no process, runner, recording or simulator of its own", async () => {
    const mac = await macForTest({ simulators: [] });
    const atl = await mac.serve();
    await atl.native.ok("recordVideo", { action: "start" });
    const [own] = mac.simulators;
    const results = /-derivedDataPath (\S+)/.exec(mac.running().join("\n"))![1]!;
    await atl.stop("SIGKILL");
    const left = () => [mac.running(), own!.runner, mac.simulators, existsSync(results)];
    await expect.poll(left).toEqual([[], undefined, [], false]);
  });

  test("kill -9 of ATL, during a build or after it, stops all that it started on the user's simulator", async () => {
    const mac = await macForTest();
    const building = mac.hold(build);
    const first = await mac.serve();
    await building.reached;
    await first.stop("SIGKILL");
    await expect.poll(mac.running).toEqual([]);

    const second = await mac.serve();
    await second.native.ok("observe");
    await second.stop("SIGKILL");
    await expect.poll(() => [mac.running(), mac.simulator.runner]).toEqual([[], undefined]);
    expect(mac.simulator.state).toBe("Booted");
  });
});

test("two instances share one build, and neither a simulator nor a port", async () => {
  const abandoned = { name: "ATL-89abcdef lost", model: "iPhone-17", ios: "26.2", booted: true };
  const mac = await macForTest({ simulators: [{ ...abandoned, name: "iPhone 17" }, abandoned] });
  const [one, other] = await Promise.all([mac.serve(), mac.serve()]);
  await Promise.all([
    one.native.ok("openApp", settings),
    other.native.ok("openApp", { bundleId: "Sign Up" }),
  ]);
  await expect
    .poll(() => mac.simulators.map(({ phone }) => phone.front).sort())
    .toEqual([settings.bundleId, "test.atl.signup"]);
  expect(countOf(mac, build)).toBe(1);
  expect(await readdir(join(mac.home, "runner"))).toHaveLength(1);

  const third = await mac.serve("--device", "iPhone 17");
  expect(await third.native.send("observe")).toMatchObject(
    failure("no_device", /Another ATL/, /leave out --device/),
  );
  await Promise.all([one.stop(), other.stop()]);
  expect(mac.simulators).toEqual([mac.simulator]);
  await third.native.ok("observe");
});
