import { rm } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { Deadline } from "../../core/deadline.ts";
import { defaultSettings } from "../../core/settings.ts";
import { WebKitDevice } from "../../linux/device.ts";
import type { WebKitProfile } from "../../linux/profile.ts";
import { scratchFolder } from "../support/atl.ts";

// An unanswered request would end the browser, with every session, but only much later.
test("the host answers a request to bring forward a tab that closes, or is passed over, meanwhile", async () => {
  const home = await scratchFolder();
  const device = new WebKitDevice({ ...defaultSettings, home }, () => {});
  onTestFinished(() => device.close().then(() => rm(home, { recursive: true })));
  const deadline = new Deadline(30_000);
  const profile = (await device.openProfile("default", deadline)) as WebKitProfile;
  const open = async () => (await profile.openPage({ focus: true }, deadline)).id;
  const ask = (method: "present" | "closePage", page: number) =>
    profile.browser.request(method, { page }, deadline);
  for (let round = 0; round < 3; round++) {
    const [first, second] = await Promise.all([open(), open()]);
    const requests = [ask("present", first), ask("present", second), ask("closePage", second)];
    await expect(Promise.all(requests)).resolves.toHaveLength(3);
  }
});
