import { once } from "node:events";
import { createRemoteDebugger } from "appium-remote-debugger";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../core/deadline.ts";
import { Webinspectord } from "../../ios/safari/link/webinspectord.ts";
import { InspectableApp } from "../stand-ins/safari/daemon.ts";
import { awkward, instant } from "../stand-ins/wda/index.ts";
import { useIos } from "./use-ios.ts";

let build: { reached: Promise<void>; release(): void };
const phone = useIos((mac) => (build = mac.hold(/build-for-testing/)));
const { ok, send, open, value, tabs } = phone;

const safari = "com.apple.mobilesafari";
const titled = (title: string) => phone.site.page(`<title>${title}</title>${title}`);

test("while the runner builds, Safari starts and all that needs no touch works; a touch waits", async () => {
  await build.reached;
  expect(phone.ios.phone.running.has(safari)).toBe(false);
  const { outline } =
    await open(`<input aria-label="Name"><button onclick="clicks.push(event.isTrusted)">Go</button>
    <script>clicks = []</script>`);
  expect(outline).toContain("button Go");
  await ok("fill", { name: "Name", value: "Ada", input: "dom" });
  await ok("click", { name: "Go", input: "dom" });
  expect((await ok("screenshot")).width).toBeGreaterThan(0);
  expect(await ok("dialog")).toMatchObject({ open: false });
  expect(phone.ios.mac.simulator.wda).toBeUndefined();

  const touch = ok("click", { name: "Go" });
  build.release();
  await touch;
  expect(await value("clicks")).toEqual([false, true]);
});

test("a reply of many megabytes arrives whole", async () => {
  await open("<p hidden></p><script>document.querySelector('p').append('é😀'.repeat(500_000))</script>");
  const { html } = await ok("getDOMSnapshot");
  expect(html.split("é😀")).toHaveLength(500_002);
});

test("a data URL is unsupported, with the reason", async () => {
  expect(await send("goto", { url: "data:text/html,hello" })).toMatchObject({
    code: "unsupported",
    error: expect.stringContaining("navigates by script"),
  });
});

describe("tabs in the background", () => {
  test("are suspended, and come forward for a command, whatever their titles", async () => {
    const { safari: app } = phone.ios;
    app.suspendAfterMs = 0;
    // The overview opens many times here. The next test has it slide.
    phone.ios.phone.timing = instant;
    onTestFinished(() => void (phone.ios.phone.timing = awkward));
    const ids: string[] = [];
    for (const title of ["Twin", "Twin", "", "Other"]) {
      ids.push((await ok("openTab", { url: titled(title) })).tabId);
      await value(`window.place = ${ids.length - 1}`);
    }
    // As when a person drags the cards about.
    app.webViews.reverse();
    for (const place of [0, 2, 1]) expect(await value("place", { tabId: ids[place] })).toBe(place);

    // The native port switches tabs behind ATL's back.
    app.select(app.webViews[0]);
    expect(await value("place", { tabId: ids[1] })).toBe(1);

    await ok("goto", { url: titled("Twin"), tabId: ids[1] });
    await ok("closeTab", { tabId: ids[1] });
    expect(await value("place", { tabId: ids[0] })).toBe(0);
    expect(app.webViews).toHaveLength(4);
  });

  test("are found in an overview that has to be scrolled", async () => {
    const first = (await tabs()).find(({ title }) => title === "Other");
    for (let more = 0; more < 4; more++) await ok("openTab");
    await open(`<input aria-label="Name">`);
    await ok("fill", { name: "Name", value: "The keyboard hides the toolbar" });
    expect(await ok("getTitle", { tabId: first.tabId })).toEqual({ title: "Other" });
    expect(phone.ios.phone.touches.some(({ restMs }) => restMs > 0)).toBe(true);
  });
});

test("a tab that another debugger has is refused, until that lets go", async () => {
  const deadline = new Deadline(30_000);
  const other = await Webinspectord.connect(phone.ios.socketPath, deadline);
  await phone.ios.phone.openUrl(titled("Taken"));
  await expect.poll(tabs).toContainEqual(expect.objectContaining({ title: "Taken" }));
  await other.refresh(deadline);
  await other.attach(other.pages().at(-1)!.id, deadline);
  await other.refresh(deadline);
  await tabs();
  expect(await send("getTitle")).toMatchObject({ error: "Another debugger is attached to this tab." });
  await other.close();
  await expect.poll(() => send("getTitle")).toMatchObject({ result: { title: "Taken" } });
});

test("an app that never gives its listing is waited for only once", async () => {
  const widgets = Object.assign(new InspectableApp("com.apple.AppStore.Widgets", "Widgets"), { mute: true });
  phone.ios.daemon.add(widgets);
  const link = await Webinspectord.connect(phone.ios.socketPath, new Deadline(30_000));
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  await link.refresh(new Deadline(30_000)).finally(() => vi.useRealTimers());
  expect(link.pages().at(-1)).toMatchObject({ title: "Taken", appActive: true });
  phone.ios.daemon.remove(widgets);
  await link.close();
});

test("ATL detaches as it stops, and Appium's debugger then evaluates and navigates in the same tab", async () => {
  const { child, daemon, socketPath } = phone.ios;
  await open("<title>Left open</title>");
  for (const view of phone.ios.safari.webViews.filter((other) => other !== phone.ios.safari.selected))
    await view.close();
  await tabs();
  child.kill("SIGINT");
  await once(child, "exit");
  await expect.poll(() => daemon.received.at(-1)).toBe("_rpc_forwardDidClose:");

  const options = { socketPath, platformVersion: "26.2", bundleId: safari, isSafari: true };
  const appium = createRemoteDebugger(options, false);
  try {
    await appium.connect(10_000);
    const [page] = await appium.selectApp();
    const [appId, pageId] = String(page!.id).split(".");
    await appium.selectPage(appId!, Number(pageId));
    expect(await appium.execute("document.title")).toBe("Left open");
    await appium.navToUrl(phone.site.crossSite(titled("By Appium")));
    expect(await appium.execute("document.title")).toBe("By Appium");
  } finally {
    await appium.disconnect();
  }
});
