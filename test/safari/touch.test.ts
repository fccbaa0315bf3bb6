import { beforeEach, describe, expect, test } from "vitest";
import { rect } from "../stand-ins/wda/index.ts";
import { useIos } from "./use-ios.ts";

const phone = useIos();
const { ok, send, native, open, value, tabs } = phone;

/** Targets so small that a touch which is a few points out misses. Every press is recorded. */
const targets = `<title>Targets</title><body style="margin:0;height:3000px">
  <style>button { position:absolute; width:12px; height:12px; padding:0; border:0 }</style>
  <button aria-label="Top" style="left:30px;top:40px"></button>
  <button aria-label="Low" style="left:350px;top:800px"></button>
  <button aria-label="Deep" style="left:200px;top:2000px"></button>
  <input aria-label="Name" style="position:absolute;top:700px">
  <script>presses = []; addEventListener("pointerdown", (event) => event.isTrusted && presses.push(event.target.ariaLabel))</script>`;

/** Clicks each, and gives the last one's place on the screen. */
async function expectHits(...names: string[]) {
  const { touches } = phone.ios.phone;
  await value("presses.length = 0");
  const before = touches.length;
  for (const name of names) expect(await ok("click", { name })).toMatchObject({ input: "real" });
  expect(await value("presses")).toEqual(names);
  expect(touches.length - before).toBe(names.length);
  return touches.at(-1)!.fingers[0]!.from;
}

describe("a real touch hits its target, and no other is sent", () => {
  beforeEach(() => open(targets));

  test("as the page scrolls and the toolbars collapse", async () => {
    const expanded = await expectHits("Top", "Low");
    await ok("scroll", { direction: "down", distance: 10 });
    expect((await expectHits("Low")).y).toBe(expanded.y - 10 - 30);
    await expectHits("Deep", "Top");
    expect(await value("document.querySelector('atl-ruler')")).toBeNull();
  });

  test("on a page that is zoomed in", async () => {
    await ok("pinch", { scale: 2.5, x: 200, y: 400 });
    expect(await value("visualViewport.scale")).toBeCloseTo(2.5);
    await expectHits("Top", "Deep", "Low");
    await ok("pinch", { scale: 0.2 });
    expect(await value("visualViewport.scale")).toBe(1);
  });

  test("after the phone has turned", async () => {
    await native("orientation", { orientation: "landscape" });
    try {
      expect((await expectHits("Top", "Deep", "Low")).y).toBeLessThan(phone.ios.phone.screen.height);
    } finally {
      await native("orientation", { orientation: "portrait" });
    }
  });

  test("with the keyboard up, and on a fixed bar that it covers", async () => {
    await value('window[Symbol.for("stand-in.viewport")].keyboardMs = 500');
    await ok("fill", { name: "Name", value: "Ada" });
    expect(await value("visualViewport.offsetTop")).toBeGreaterThan(0);
    await expectHits("Low");
    expect(await value("document.querySelector('input').value")).toBe("Ada");

    await open(`${targets}<input aria-label="Search" style="margin-top:100px">
      <button aria-label="Bar" style="position:fixed;bottom:0"></button>`);
    await ok("fill", { name: "Search", value: "mugs" });
    expect(await send("tap", { x: 356, y: 806 })).toMatchObject({ code: "not_actionable" });
    await expectHits("Bar");
    expect(await value("document.querySelectorAll('input')[1].value")).toBe("mugs");
  });

  test("after a touch has opened a select's menu", async () => {
    await open(`${targets}<select aria-label="Size" style="margin-top:100px"><option>S<option>M</select>`);
    await ok("click", { name: "Size" });
    await ok("select", { name: "Size", value: "M" });
    await expectHits("Top");
  });

  test("inside a modal, which hides the rest of the page from the runner", async () => {
    await open(`${targets}<dialog style="transform:translateY(50px);width:99px"><button aria-label="Inside"></button></dialog>
      <script>document.querySelector("dialog").showModal()</script>`);
    await expectHits("Inside");
  });
});

test("a touch of which Safari makes no click is reported", async () => {
  // X has only a mouse, so the page calls it a finger, and sees to it that nothing follows the release.
  await open(`<button onpointerdown="event.preventDefault(); this.remove()">Menu</button><button>Plain</button>
    <script>Object.defineProperty(PointerEvent.prototype, "pointerType", { value: "touch" })</script>`);
  expect((await ok("click", { name: "Plain" })).changes).not.toContain("no click");
  expect((await ok("click", { name: "Menu" })).changes).toContain("Safari made no click of it");
});

describe("the two ports share one screen", () => {
  test("a click after openApp brings Safari back, and never lands in the app", async () => {
    await open(targets);
    const { phone: device } = phone.ios;
    const touch = device.touch.bind(device);
    const touched: string[] = [];
    device.touch = (given) => (touched.push(device.front), touch(given));
    const openApp = () => native("openApp", { bundleId: "com.apple.Preferences" });
    await openApp();
    await ok("click", { name: "Top" });
    await Promise.all([openApp(), ok("click", { name: "Top" }), openApp(), ok("click", { name: "Low" })]);
    device.touch = touch;
    expect(touched).toEqual(Array(3).fill("com.apple.mobilesafari"));
    expect((await value("presses")).sort()).toEqual(["Low", "Top", "Top"]);
  });

  test("a system prompt stops a click, even one that had to bring Safari back", async () => {
    await open(targets);
    await native("openApp", { bundleId: "com.apple.Preferences" });
    phone.ios.phone.showAlert({ title: "Save Password?", buttons: ["Not Now", "Save"] });
    expect(await send("click", { name: "Top" })).toMatchObject({ success: false, code: "dialog_open" });
    expect(await ok("dialog")).toMatchObject({ type: "system", text: "Save Password?" });
    await ok("dialog", { button: "Not Now" });
    await expectHits("Top");
  });

  test("a system prompt that makes Safari inactive is seen, and answered", async () => {
    await open(targets);
    const { phone: device, safari } = phone.ios;
    device.showAlert({
      title: "Use your location?",
      buttons: ["No", "Allow"],
      onAnswer: () => safari.setActive(true),
    });
    safari.setActive(false);
    await tabs();
    await expect.poll(() => ok("dialog")).toMatchObject({ type: "system" });
    expect(await send("observe")).toMatchObject({ code: "dialog_open" });
    await ok("dialog", { action: "accept" });
    await expectHits("Top");
  });

  test("a form that the runner takes for an alert does not", async () => {
    await open(targets);
    const lookalike = { title: "Comment", buttons: ["Post"], within: rect(0, 0, 1, 1) };
    const alert = phone.ios.phone.showAlert({ ...lookalike, bundleId: "com.apple.mobilesafari" });
    await expectHits("Top").finally(() => phone.ios.phone.withdrawAlert(alert));
  });

  test("a page's dialog can be answered on the native port", async () => {
    await open(`<button onclick="answer = prompt('Name?')">Ask</button>`);
    expect((await ok("click", { name: "Ask" })).changes).toContain("Name?");
    expect(await ok("dialog")).toMatchObject({ type: "prompt", text: "Name?" });
    await native("dialog", { action: "accept", text: "Ada" });
    expect(await ok("dialog")).toMatchObject({ open: false });
    expect(await value("answer")).toBe("Ada");
  });

  test("an app's web view is a tab, whose touches go to that app", async () => {
    await phone.ios.reader.read(phone.site.page(targets));
    await expect
      .poll(tabs)
      .toContainEqual(expect.objectContaining({ title: "Targets", bundleId: "test.atl.reader" }));
    const { tabId, active } = (await tabs()).find(({ bundleId }) => bundleId);
    expect(active).toBe(false);
    await open("Safari is in front");
    await ok("click", { name: "Deep", tabId });
    expect(phone.ios.phone.front).toBe("test.atl.reader");
    expect(await value("presses", { tabId })).toEqual(["Deep"]);
    expect(await send("closeTab", { tabId })).toMatchObject({ code: "unsupported" });
    await native("closeApp", { bundleId: "test.atl.reader" });
    expect(await tabs()).toHaveLength(1);
  });

  test("a user signs up in an app, confirms in Safari, and finds the app as it was", async () => {
    const { signUp } = phone.ios.phone;
    signUp.confirmationUrl = phone.site.page(`<title>Confirm</title>
      <button onclick="fetch('/confirmed').then(() => (this.outerHTML = 'Thank you'))">Confirm</button>`);
    phone.site.route("/confirmed", (_request, response) => {
      signUp.account!.confirmed = true;
      response.end();
    });
    await native("openApp", { bundleId: signUp.bundleId });
    await native("fill", { name: "Email", value: "ada@example.test" });
    await native("check", { name: "I accept the terms" });
    expect((await native("click", { name: "Create account" })).changes).toContain("not confirmed yet");
    await native("click", { name: "Open the link" });

    expect((await ok("click", { name: "Confirm" })).changes).toContain("Thank you");
    const { outline } = await native("openApp", { bundleId: signUp.bundleId });
    expect(outline).toContain("ada@example.test is confirmed");
  });

  test("the browser port follows a link that openURL opens", async () => {
    const { bundleId, tabId } = await native("openURL", { url: phone.site.page("From a link") });
    expect(bundleId).toBe("com.apple.mobilesafari");
    expect((await ok("observe")).outline).toContain("From a link");
    expect((await tabs()).find(({ active }) => active).tabId).toBe(tabId);
  });
});
