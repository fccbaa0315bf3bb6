// ATL gives a runner 20 s to come back before it replaces it, which is too long for `npm test`.
import { expect, test } from "vitest";
import { countOf, macForTest } from "../apple/support.ts";

test("a runner that is stuck on a request is replaced", async () => {
  const mac = await macForTest();
  const { native } = await mac.serve();
  await native.ok("openApp", { bundleId: "com.apple.Preferences" });
  mac.simulator.wda!.stall("GET /source");
  expect(await native.send("observe", { timeout: 0.3 })).toMatchObject({ success: false });
  await expect.poll(() => native.send("observe")).toMatchObject({ success: true });
  expect(countOf(mac, /test-without-building/)).toBe(2);
});
