import { beforeEach, describe, expect, test } from "vitest";
import { awkward, instant, rect, springboard } from "../stand-ins/wda/index.ts";
import { backend, useNative } from "../support/native.ts";

const app = useNative();
const { ok, send, open, outline } = app;
const [signUp, controls] = ["test.atl.signup", "test.atl.controls"];

beforeEach(() => void (app.phone.timing = instant));

async function openPage(name: string): Promise<string> {
  await open(controls);
  return (await ok("click", { name })).changes;
}

describe("text", () => {
  test("waits for the keyboard, replaces and appends, and shows the keyboard as one line", async () => {
    app.phone.timing = awkward;
    await open(signUp);
    const { changes, ...filled } = await ok("fill", { name: "Email", value: "zoë@b.test" });
    expect(filled).toMatchObject({ verified: true, value: "zoë@b.test" });
    expect(changes.split("\n").filter((line) => line.startsWith("+"))).toEqual(["+ [keyboard]"]);
    await ok("find", { text: "email", by: "identifier", action: "fill", value: "a@b" });
    expect(await ok("type", { text: ".testx" })).toMatchObject({ value: "a@b.testx" });
    await ok("press", { key: "Backspace" });
    expect(app.phone.signUp.form.email.text).toBe("a@b.test");
    expect(await ok("inspect", { name: "Email" })).toMatchObject({ value: "a@b.test", focused: true });
    await ok("expect", { name: "Email", state: "focused" });
    expect(await ok("fill", { name: "Email", value: "" })).toMatchObject({ verified: true, value: "" });
  });

  test("accepts a mask, rejects a cut, and reaches a field behind the keyboard", async () => {
    await open(signUp);
    expect(await ok("fill", { name: "Phone", value: "5551234" })).toMatchObject({ value: "555-123-4" });
    expect(await outline()).not.toContain("Invite code");
    expect(await send("fill", { name: "Invite code", value: "ABCDEF" })).toMatchObject({
      code: "value_rejected",
      value: "ABCD",
    });
    expect(app.phone.signUp.form.phone.text).toBe("555-123-4");
  });

  test("never shows a password, and sees the late screen that Return brings", async () => {
    await open(signUp);
    await ok("fill", { name: "Email", value: "a@b.test" });
    app.phone.timing = { ...awkward, lateMs: 300 };
    const reply = await ok("fill", { name: "Password", value: "tiger 42", submit: true });
    expect(reply.changes).toContain("a@b.test is not confirmed yet");
    expect(app.phone.signUp.account).toMatchObject({ password: "tiger 42" });
    expect(JSON.stringify(reply) + app.atl.output()).not.toContain("tiger");
  });

  test("types again when keys were lost", async () => {
    await open(signUp);
    const { email } = app.phone.signUp.form;
    email.format = (text) => (text === "he" ? ((email.format = undefined), "h") : text);
    expect(await ok("fill", { name: "Email", value: "hello" })).toMatchObject({
      value: "hello",
      changes: expect.stringContaining("lost some keys"),
    });
  });

  test("types nothing unless the field took focus", async () => {
    await openPage("Inputs");
    await ok("fill", { name: "Note", value: "mine" });
    expect(await send("fill", { name: "Account number", value: "9" })).toMatchObject({
      code: "not_actionable",
    });
    expect(app.phone.controls.state.note.text).toBe("mine");
  });

  test("hideKeyboard presses no key that submits, unless told to", async () => {
    await open(signUp);
    expect((await ok("hideKeyboard")).changes).toContain("No keyboard was up");
    await ok("fill", { name: "Email", value: "a@b.test" });
    expect((await ok("hideKeyboard")).changes).toContain("- [keyboard]");
    await ok("fill", { name: "Password", value: "secret" });
    expect(await send("hideKeyboard")).toMatchObject({
      code: "not_actionable",
      hint: expect.stringContaining("go"),
    });
    expect(app.phone.signUp.account).toBeUndefined();
    await ok("hideKeyboard", { key: "Go" });
    expect(app.phone.signUp.account).toBeDefined();
  });

  test("hideKeyboard uses a toolbar's Done, and adds no line to a text view", async () => {
    const field = { text: "", onReturn: () => (field.text += "\n") };
    const done = {
      type: "Button",
      label: "Done",
      rect: rect(320, 464, 60, 44),
      onTap: () => app.phone.hideKeyboard(),
    };
    const views = [{ type: "TextView", label: "Notes", field, rect: rect(0, 100, 390, 200) }] as any[];
    await open(app.phone.install({ bundleId: "test.atl.notes", name: "Notes", views: () => views }).bundleId);
    await ok("fill", { name: "Notes", value: "milk" });
    expect(await send("hideKeyboard")).toMatchObject({ code: "not_actionable" });
    views.push({ type: "Toolbar", rect: rect(0, 464, 390, 44), children: [done] });
    await ok("hideKeyboard");
    expect([field.text, app.phone.keyboardShown]).toEqual(["milk", false]);
  });

  test("sends a shortcut as a hardware keyboard would", async () => {
    await ok("press", { key: "Meta+a", changes: false });
    expect(app.phone.hardwareKeys.at(-1)).toEqual({ key: "a", modifierFlags: 16 });
  });
});

describe("other controls", () => {
  test("sets sliders, segments and wheels, and reads each back", async () => {
    const shown = await openPage("Inputs");
    for (const line of [
      "slider Volume = 20%",
      "segmentedControl size = Small",
      "picker Expiry = March, 2026",
      "switch Managed, off",
    ])
      expect(shown).toContain(line);
    expect(await ok("fill", { name: "Volume", value: "0.7" })).toMatchObject({
      verified: true,
      value: "71%",
    });
    expect(await ok("select", { testId: "size", value: "large" })).toMatchObject({
      verified: true,
      value: "Large",
    });
    expect(await ok("select", { name: "Expiry", value: ["May", "2027"] })).toMatchObject({ verified: true });
    expect(await ok("select", { role: "pickerWheel", nth: 0, value: "April" })).toMatchObject({
      value: "April",
    });
    expect(app.phone.controls.state).toMatchObject({
      volume: 0.71,
      size: "Large",
      month: { value: "April" },
      year: { value: "2027" },
    });
  });

  test("fails for a value that a control does not take", async () => {
    await openPage("Inputs");
    expect(await send("fill", { name: "Volume", value: "loud" })).toMatchObject({ code: "value_rejected" });
    expect(await send("select", { name: "Expiry", value: ["June", "2027"] })).toMatchObject({
      code: "value_rejected",
    });
    expect(await send("select", { testId: "size", value: "Huge" })).toMatchObject({ code: "not_found" });
    expect(await send("check", { name: "Managed" })).toMatchObject({ code: "value_rejected" });
  });

  test("does not take a key of the keyboard for a list's option", async () => {
    await open(signUp);
    expect(await send("select", { name: "Email", value: "x", timeout: 2 })).toMatchObject({ success: false });
    expect((await ok("inspect", { name: "Email" })).value).toBe("x");
  });

  test("makes every gesture", async () => {
    await openPage("Gestures");
    const gestures = [
      ["tap", { x: 200, y: 300 }, "tap"],
      ["doubleTap", { x: 200, y: 300 }, "double tap"],
      ["longPress", { x: 200, y: 300 }, "hold"],
      ["swipe", { direction: "left", distance: 100 }, "swipe -100,0"],
      ["swipe", { fromX: 100, fromY: 300, toX: 120, toY: 500 }, "swipe 20,200"],
      ["pinch", { scale: 2 }, "pinch 2.0"],
      ["pinch", { scale: 0.5 }, "pinch 0.5"],
      ["drag", { from: "Pad", to: { x: 195, y: 200 } }, "drag 0,-221"],
    ] as const;
    for (const [method, params, seen] of gestures)
      expect((await ok(method, params)).changes).toContain(`+ Last: ${seen}`);
    expect(await send("tap", { x: 600, y: 900 })).toMatchObject({ code: "not_actionable" });
  });
});

describe("alerts", () => {
  test("an app's alert hides what is behind it until it is answered", async () => {
    await openPage("Dialogs");
    expect((await ok("click", { name: "Delete" })).changes).toContain("[alert Delete it?]");
    expect(await outline()).not.toContain("Rename");
    expect(await send("click", { name: "Rename", timeout: 1.5 })).toMatchObject({
      code: "not_actionable",
      error: expect.stringContaining("Delete it?"),
    });
    expect(await ok("dialog")).toMatchObject({
      open: true,
      text: "Delete it?\nThis cannot be undone.",
      buttons: ["Cancel", "Delete"],
    });
    expect(await send("dialog", { button: "Later" })).toMatchObject({ code: "not_found" });
    expect((await ok("dialog", { action: "dismiss" })).changes).toContain("Last: Cancel");
    await ok("click", { name: "Delete" });
    await ok("click", { name: "Delete" });
    expect(app.phone.controls.state.last).toBe("Delete");
    expect(await ok("dialog")).toEqual({ open: false });
  });

  test("answers a prompt, a sheet and a system alert", async () => {
    await openPage("Dialogs");
    await ok("click", { name: "Rename" });
    expect((await ok("dialog", { text: "Trip" })).changes).toContain("Last: Save Trip");
    expect((await ok("click", { name: "Share" })).changes).toContain("[sheet Share with]");
    expect((await ok("click", { name: "Messages" })).changes).toContain("Last: Messages");
    expect((await ok("click", { name: "Locate" })).changes).toContain("to use your location?");
    expect(await ok("appState")).toMatchObject({ bundleId: controls, state: "running" });
    expect((await ok("dialog", { button: "don't allow" })).changes).toContain("Last: Don\u2019t Allow");
  });
});

describe("accepting and dismissing", () => {
  const location = ["Precise: On", "Allow Once", "Allow While Using App", "Don\u2019t Allow"];
  test.each([
    { buttons: location, dismiss: "Don\u2019t Allow" },
    { buttons: ["Delete all my data", "Cancel"], accept: "Delete all my data", dismiss: "Cancel" },
    { buttons: ["Abbrechen", "Sichern"], accept: "Sichern", dismiss: "Abbrechen" },
    { buttons: ["OK"], accept: "OK", dismiss: "OK" },
    { buttons: ["Delete"], sheet: true, accept: "Delete" },
  ])("never guess among $buttons", async ({ buttons, sheet, ...wanted }) => {
    await open(controls);
    for (const action of ["accept", "dismiss"] as const) {
      let pressed: string | undefined;
      const onAnswer = (button: string) => void (pressed = button);
      const alert = app.phone.showAlert({ bundleId: controls, title: "Sure?", buttons, sheet, onAnswer });
      const reply = await send("dialog", { action, changes: false });
      app.phone.withdrawAlert(alert);
      expect(pressed).toBe(wanted[action]);
      expect(reply).toMatchObject(pressed ? { success: true } : { code: "ambiguous" });
    }
  });
});

describe("apps", () => {
  test("a key that nothing would take is refused", async () => {
    await open(controls);
    expect(await send("press", { key: "Enter" })).toMatchObject({ code: "not_actionable" });
  });

  test("waits for an app that turns late, and fails if it does not turn", async () => {
    await open(signUp);
    app.phone.timing = awkward;
    expect(await ok("orientation", { orientation: "landscapeRight" })).toMatchObject({ width: 844 });
    expect(await ok("orientation")).toMatchObject({
      orientation: backend === "appium" ? "landscape" : "landscapeRight",
    });
    await ok("orientation", { orientation: "portrait" });
    expect(await send("orientation", { orientation: "upsideDown", timeout: 2 })).toMatchObject({
      code: "value_rejected",
    });
  });

  test("a running app comes back as it was, and takes arguments only with relaunch", async () => {
    await openPage("Chores");
    expect((await ok("pressButton", { button: "home" })).changes).toContain("icon Controls");
    expect(await ok("appState", { bundleId: controls })).toMatchObject({ state: "background" });
    expect((await ok("openApp", { bundleId: controls })).outline).toContain("# Chores");
    const launch = { arguments: ["-demo", "a b"], environment: { MODE: "test" } };
    expect(await send("openApp", { bundleId: controls, ...launch })).toMatchObject({ code: "bad_request" });
    expect(await ok("openApp", { bundleId: controls, relaunch: true, changes: false, ...launch })).toEqual({
      bundleId: controls,
      mode: "native",
      state: "running",
    });
    expect(app.phone.controls.launch).toEqual(launch);
    expect(await send("openApp", { bundleId: "Sign Up" })).toMatchObject({ code: "unsupported" });
  });

  test("both ports keep one mode", async () => {
    const { browser } = app.atl;
    await open(controls);
    expect(await browser.ok("appState")).toEqual({ mode: "native", bundleId: controls, state: "running" });
    await browser.ok("openBrowser");
    expect(await ok("appState")).toMatchObject({ mode: "browser" });
    await open(signUp);
    expect(await ok("closeApp", { bundleId: controls })).toEqual({ closed: true });
    expect(await ok("closeApp", { bundleId: controls })).toEqual({ closed: false });
    expect(await ok("appState")).toMatchObject({ mode: "native", bundleId: signUp });
    await ok("closeApp");
    expect(await ok("appState")).toMatchObject({ mode: "browser", bundleId: springboard });
  });

  test("opens a deep link", async () => {
    expect(await ok("openURL", { url: "signup://start" })).toMatchObject({
      bundleId: signUp,
      changes: expect.stringContaining("# New account"),
    });
    expect(await send("openURL", { url: "nothing://here" })).toMatchObject({ code: "not_found" });
    expect(await send("openURL", { url: "file:///notes.txt" })).toMatchObject({ code: "forbidden" });
  });

  test("turns the device, and uses its buttons and clipboard", async () => {
    await open(signUp);
    expect(await ok("orientation", { orientation: "landscape" })).toMatchObject({ width: 844, height: 390 });
    expect(await ok("orientation")).toEqual({ orientation: "landscape", width: 844, height: 390 });
    await ok("orientation", { orientation: "portrait" });
    expect(await send("pressButton", { button: "volumeUp" })).toMatchObject({ code: "unsupported" });
    await ok("clipboard", { text: "żółw 🐢\n" });
    expect(app.phone.clipboard).toBe("żółw 🐢\n");
    expect(await ok("clipboard")).toEqual({ text: "żółw 🐢\n" });
  });
});
