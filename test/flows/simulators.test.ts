import { expect, onTestFinished, test } from "vitest";
import { startMac } from "../stand-ins/apple/index.ts";
import { installSafari } from "../stand-ins/safari/index.ts";
import { instant } from "../stand-ins/wda/index.ts";
import { startSite } from "../support/site.ts";
import { flow, meetingPoint, workspace } from "./workspace.ts";

const info = { CFBundleIdentifier: "test.shop", CFBundleName: "Shop", DTPlatformName: "iphonesimulator" };
const entries = Object.entries(info).map(([key, value]) => `<key>${key}</key><string>${value}</string>`);

test("each worker gets a new simulator with the flow's app, which is deleted even after a failure", async () => {
  const [mac, site] = await Promise.all([startMac({ timing: instant, onBoot: installSafari }), startSite()]);
  onTestFinished(() => mac.stop());
  onTestFinished(() => site.stop());
  const together = `http: ${meetingPoint(site, 2)}`;
  const space = await workspace(
    {
      "build/Shop.app/Info.plist": `<plist><dict>${entries.join("")}</dict></plist>`,
      "flows/app.yaml": `app: ../build/Shop.app\n${flow(together, "expect: { text: Missing, timeout: 0.2 }")}`,
      "flows/web.yaml": flow(together, `goto: ${site.page("<h1>In Safari</h1>")}`, "expect: In Safari"),
    },
    mac.env,
  );
  const { code, output } = await space.atl(["run", "flows", "--backend", "ios", "--workers", "2"]);
  expect([code, output]).toEqual([1, expect.stringContaining("1 failed, 1 passed")]);
  expect((await space.cases())[0]!.text).toMatch(/app.yaml:5: expect[^]*Outline:\n.*test\.shop/);
  expect(await space.read("atl-report/report.html")).toContain("<img");

  const udidsIn = (verb: string) =>
    mac.calls.flatMap((line) => new RegExp(`simctl ${verb} (\\S+)`).exec(line)?.[1] ?? []);
  expect(udidsIn("delete")).toHaveLength(2);
  expect(udidsIn("install")).toEqual([expect.toBeOneOf(udidsIn("delete"))]);
  expect(mac.simulators).toEqual([mac.simulator]);
});
