// A real Mac's list of simulators, kept beside the repository with the captured trees.
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { macForTest } from "../apple/support.ts";
import { capturesFolder } from "./folder.ts";

test("atl devices reads what simctl really prints", async () => {
  const listing = await readFile(`${capturesFolder}/simctl-list-devices.json`, "utf8");
  const mac = await macForTest();
  mac.intercept(/list devices/, () => listing, { every: true });
  const { devices } = JSON.parse((await mac.atl(["devices", "--json"])).stdout);
  expect(devices).toHaveLength(10);
  expect(devices.filter((device: any) => device.isDefault)).toMatchObject([
    { title: "iPhone 14 Pro (iOS 16.2)", state: "Booted" },
  ]);
});
