import type { ServerResponse } from "node:http";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { Exit } from "../stand-ins/apple/index.ts";
import { instant } from "../stand-ins/wda/index.ts";
import { useIos } from "./use-ios.ts";

const phone = useIos((mac) => (mac.simulator.phone.timing = instant));
const { ok, send, native, open, value, tabs } = phone;

beforeEach(async () => {
  const { safari } = phone.ios;
  safari.unloaded = [];
  for (const view of safari.webViews.slice(1)) await view.close();
});

/** Starts a script, by default one that never ends, and waits until the page is running it. */
async function startScript(then = "new Promise(() => {})") {
  const begun = new Promise<ServerResponse>((resolve) =>
    phone.site.route("/begun", (_request, response) => resolve(response)),
  );
  const reply = send("evaluate", { script: `fetch('/begun').then(() => ${then})` });
  const response = await begun;
  // By the end of another round trip, ATL is awaiting the script's value.
  await tabs();
  response.end();
  return { reply };
}

describe("when something goes away", () => {
  test("Safari quits: its tabs are gone, and the next command starts it", async () => {
    await open("First");
    await native("closeApp", { bundleId: phone.ios.safari.bundleId });
    expect(await tabs()).toEqual([]);
    expect((await open("Again")).outline).toContain("Again");
  });

  test("Safari quits as a touch is on its way: that is no success", async () => {
    await open("<button>Go</button>");
    vi.spyOn(phone.ios.phone, "touch").mockImplementationOnce(async () => {
      await phone.ios.phone.terminate(phone.ios.safari.bundleId);
    });
    expect(await send("click", { name: "Go" })).toMatchObject({ code: "app_crashed", mayHaveActed: true });
  });

  test("the tab closes as it is brought forward: a script that never ran is no success", async () => {
    await open("Stays");
    const { tabId } = await ok("openTab", { url: phone.site.page("Closes") });
    await native("openApp", { bundleId: "com.apple.Preferences" });
    vi.spyOn(phone.ios.phone, "launch").mockImplementationOnce(async (bundleId) => {
      await phone.ios.safari.selected!.close();
      await phone.ios.phone.launch(bundleId);
    });
    const reply = await send("evaluate", { script: "1", tabId, changes: false });
    expect(reply).toMatchObject({ code: "not_found" });
    expect(reply.mayHaveActed).toBeUndefined();
  });

  test("the tab is closed under a command: that fails, and the next gets a new tab", async () => {
    await open("Closes");
    const { reply } = await startScript();
    await phone.ios.safari.selected!.close();
    expect(JSON.stringify(await reply)).toMatch(/closed/);
    expect((await open("New tab")).outline).toContain("New tab");
    expect(await tabs()).toHaveLength(1);
  });

  test("the page hangs: it moves to a new tab under the same id", async () => {
    // Its card is then in both screenfuls of the overview.
    phone.ios.safari.unloaded = Array.from("ABCDEFG", (title, at) => ({ title, isNewer: at > 2 }));
    await open("<title>Stuck</title>");
    const [{ tabId }] = await tabs();
    expect(await send("evaluate", { script: "for (;;);", timeout: 3.5 })).toMatchObject({
      code: "page_hung",
    });
    expect((await open("Free")).outline).toContain("Free");
    expect(await tabs()).toMatchObject([{ tabId }]);
  });

  test.each([
    ["closes", undefined, "ended"],
    ["sends garbage", Buffer.from("\0\0\0\x04junk"), "unreadable data"],
  ])(
    "the socket %s in mid-command: that fails at once, and the next finds the page",
    async (_how, bytes, cause) => {
      await open("<script>kept = 7</script>");
      const { reply } = await startScript();
      phone.ios.daemon.dropClients(bytes);
      expect(await reply).toMatchObject({ code: "device_lost", error: expect.stringContaining(cause) });
      expect(await value("kept")).toBe(7);
    },
  );

  test("a reply that was owed to a lost connection is not taken for a new command's", async () => {
    await open("Kept");
    phone.ios.daemon.dropClients();
    await expect.poll(() => send("listTabs")).toMatchObject({ code: "device_lost" });
    // Each is the first command on its connection, so the two send the same messages.
    const owed = await startScript("new Promise((resolve) => (answerLate = resolve))");
    phone.ios.daemon.dropClients();
    await owed.reply;
    const { reply } = await startScript("(answerLate('old'), fetch(location).then(() => 'new'))");
    expect(await reply).toMatchObject({ result: { value: "new" } });
  });

  test("the socket closes during closeTab: that says so, and the next closes the tab", async () => {
    const { tabId } = await ok("openTab", { url: phone.site.page("First") });
    await open("A history, so that no script can close it");
    vi.spyOn(phone.ios.phone, "touch").mockImplementationOnce((touch) => {
      phone.ios.daemon.dropClients();
      return phone.ios.phone.touch(touch);
    });
    expect(await send("closeTab", { tabId })).toMatchObject({ code: "device_lost" });
    for (const left of (await tabs()).slice(1)) await ok("closeTab", { tabId: left.tabId });
    expect(phone.ios.safari.webViews).toHaveLength(1);
  });
});

describe("a tab that is being opened", () => {
  test.each([
    ["the socket closes", async () => phone.ios.daemon.dropClients(), "device_lost"],
    ["Safari quits", () => phone.ios.phone.terminate(phone.ios.safari.bundleId), "app_crashed"],
  ])("when %s, fails long before its deadline, and the next command works", async (_how, strike, code) => {
    await open("Before");
    phone.ios.mac.intercept(/openurl/, async ({ args }) => {
      await phone.ios.phone.openUrl(args.at(-1)!);
      await strike();
      return "";
    });
    expect(await send("openTab", { timeout: 100 })).toMatchObject({ code });
    expect((await open("After")).outline).toContain("After");
  });

  test("when simctl fails though Safari has the URL, ends up blank and does not become the active one", async () => {
    await open("<title>Mine</title>");
    phone.ios.mac.intercept(/openurl/, async ({ args }) => {
      await phone.ios.phone.openUrl(args.at(-1)!);
      await expect.poll(() => phone.ios.safari.selected?.page.title).toBe("ATL");
      throw new Exit(60, "Operation timed out");
    });
    expect(await send("openTab")).toMatchObject({ code: "device_error" });
    await expect.poll(async () => (await tabs()).at(-1)).toMatchObject({ url: "about:blank", active: false });
    expect(await ok("getTitle")).toEqual({ title: "Mine" });
  });
});

test("a blank tab is told from one that Safari has not loaded, which does not become the active one", async () => {
  const { safari } = phone.ios;
  safari.suspendAfterMs = 0;
  await open("<title>First</title>");
  const { tabId } = await ok("openTab");
  await ok("openTab", { url: phone.site.page("<title>Mine</title>") });
  safari.unloaded = [{ title: "Restored", url: phone.site.page("<title>Restored</title>"), isNewer: true }];
  await ok("closeTab", { tabId });
  await expect.poll(tabs).toContainEqual(expect.objectContaining({ title: "Restored", active: false }));
  expect(safari.webViews.map(({ page }) => page.title)).toEqual(["First", "Mine", "Restored"]);
});
