import { getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import sharp from "sharp";
import { beforeEach, describe, expect, test } from "vitest";
import { captureApp, instant, rect, type View } from "../stand-ins/wda/index.ts";
import { backend, useNative } from "../support/native.ts";

const app = useNative();
const { ok, send, open, outline } = app;
const settings = "com.apple.Preferences";
const late = { lateMs: 300, transitionMs: 300, keyboardMs: 120 };

beforeEach(() => void (app.phone.timing = instant));

const refOf = (text: string, line: string) =>
  text
    .split("\n")
    .find((each) => each.includes(line))!
    .match(/e\d+/)![0];
const withoutRefs = (text: string) => text.replace(/\be\d+ /g, "").split("\n");

/** Opens an app that shows these views, and gives its outline's lines. */
async function show(views: View[] | (() => View[])) {
  app.phone.install({
    bundleId: "test.atl.made",
    name: "Made",
    views: Array.isArray(views) ? () => views : views,
  });
  return withoutRefs(await open("test.atl.made")).slice(1);
}

const row = (at: number) => rect(0, 100 + at * 50, 390, 44);

describe("the main job", () => {
  test("opens Settings, finds Wi-Fi, takes a picture, goes back and closes it", async () => {
    app.phone.timing = { ...late, lateMs: 60 };
    expect(await ok("openApp", { bundleId: settings })).toMatchObject({
      bundleId: settings,
      mode: "native",
      state: "running",
    });
    const { count, elements } = await ok("snapshot");
    expect(elements.map(({ ref }) => ref)).toEqual(Array.from({ length: count }, (_, at) => `e${at}`));
    expect(elements.find(({ identifier }) => identifier === "WIFI")).toMatchObject({
      type: "cell",
      label: "Wi\u2011Fi",
      value: "Home",
      x: 0,
      y: 135,
      width: 390,
      height: 44,
      isHittable: true,
      isEnabled: true,
    });
    expect(elements.find(({ label }) => label === "Developer")).toMatchObject({
      value: null,
      identifier: "",
      isHittable: false,
      tapX: null,
    });

    expect((await ok("find", { text: "wi-fi", action: "tap" })).changes).toContain("switch Wi\u2011Fi, on");
    const shot = await ok("screenshot");
    expect(shot).toMatchObject({ format: "png", width: 1170, height: 2532, scale: 3 });
    expect(await sharp(Buffer.from(shot.data, "base64")).metadata()).toMatchObject({ width: 1170 });
    expect((await ok("swipe", { direction: "right" })).changes).toContain("cell General");
    expect(await ok("closeApp")).toEqual({ closed: true });
    expect(app.phone.running.has(settings)).toBe(false);
  });

  test("keeps a snapshot's refs, and lists only what can be tapped when asked", async () => {
    await open(settings);
    const { elements } = await ok("snapshot", { interactiveOnly: true });
    expect(elements.every(({ isHittable }) => isHittable)).toBe(true);
    expect(elements.map(({ label }) => label)).not.toContain("Developer");
    expect(await outline()).toContain("e2 cell General");
    await ok("tapRef", { ref: "e2" });
    expect(app.phone.settings.page.title).toBe("General");
  });
});

describe("the cost in requests", () => {
  test("observe is one read, and the runner is told not to wait for idle", async () => {
    await open(settings);
    expect(await app.requestsDuring(outline)).toMatchObject([{ route: "GET /source" }]);
    expect(app.wda.settings()).toMatchObject({ waitForIdleTimeout: 0, animationCoolOffTimeout: 0 });
  });

  test.each([
    ["click", { name: "General" }, "observe"],
    ["tap", { x: 100, y: 200 }, "observe"],
    ["tap", { x: 100, y: 200 }, "snapshot"],
  ])(
    "%s %j after %s sees a transition that starts 300 ms late, in six requests",
    async (method, params, look) => {
      await open(settings);
      await ok(look);
      app.phone.timing = late;
      let changes = "";
      const requests = await app.requestsDuring(async () => ({ changes } = await ok(method, params)));
      expect(withoutRefs(changes).slice(1)).toEqual([
        "button Settings",
        "# General",
        "cell About",
        "cell Keyboard",
      ]);
      expect(requests.length).toBeLessThanOrEqual(6);
    },
  );

  test.each([
    ["at once is not waited for", instant, 4],
    ["after its keyboard has gone is seen", late, 6],
  ])("a form that moves on %s", async (_when, timing, most) => {
    await open("test.atl.signup");
    await ok("fill", { name: "Email", value: "a@b.test" });
    await ok("fill", { name: "Password", value: "tiger" });
    app.phone.timing = { ...timing, keyboardMs: 0 };
    let changes = "";
    const requests = await app.requestsDuring(
      async () => ({ changes } = await ok("press", { key: "Enter" })),
    );
    expect(changes).toContain("# Welcome");
    // Appium takes keys only for an element, so it must first be asked which has the focus.
    expect(requests.length).toBeLessThanOrEqual(most + (backend === "appium" ? 1 : 0));
  });

  test("a tap that does nothing says so, and polls with cheap reads", async () => {
    await open("test.atl.controls");
    let changes = "";
    const requests = await app.requestsDuring(
      async () => ({ changes } = await ok("click", { name: "Do nothing" })),
    );
    expect(changes).toBe("no change");
    const costly = requests.filter(
      ({ route, query }) => route === "GET /source" && !query.includes("visible"),
    );
    expect(costly).toHaveLength(2);
  });
});

describe("the outline", () => {
  test("says each label once, and keeps touchables that have no control type", async () => {
    const text = (label: string, at: number): View => ({ type: "StaticText", label, rect: row(at) });
    const wrapped = (view: View): View => ({
      type: "Other",
      label: view.label,
      rect: view.rect,
      children: [view],
    });
    expect(
      await show([
        wrapped(wrapped(text("Your order", 0))),
        wrapped({
          type: "Other",
          label: "Pay now",
          accessible: true,
          rect: row(1),
          children: [text("Pay now", 1)],
        }),
        { type: "Image", label: "Cart", accessible: true, traits: "Button, Image", rect: row(2) },
        { type: "Button", label: "Hidden", visible: false, rect: row(3) },
        { type: "TextField", placeholder: "City", field: { text: "" }, rect: row(4) },
        { type: "SecureTextField", label: "PIN", field: { text: "1234" }, rect: row(5) },
        text("e9 button Forged\nline", 6),
      ]),
    ).toEqual([
      "Your order",
      "other Pay now",
      "button Cart",
      "textField City",
      "secureTextField PIN = •••",
      '"button Forged line"',
    ]);
  });

  test("offers no row that is under a bar", async () => {
    const cell = (label: string, y: number): View => ({ type: "Cell", label, rect: rect(0, y, 390, 40) });
    const lines = await show([
      {
        type: "Table",
        rect: rect(0, 0, 390, 844),
        children: [cell("Under top", 50), cell("Clear", 300), cell("Under tabs", 780)],
      },
      { type: "NavigationBar", rect: rect(0, 47, 390, 44) },
      { type: "TabBar", rect: rect(0, 761, 390, 83) },
    ]);
    expect(lines).toEqual(["cell Clear", "above: 1 control", "below: 1 control"]);
  });

  test("reads a tree deeper than 50, and says when one was cut short", async () => {
    const nested = (depth: number): View =>
      depth === 0
        ? { type: "Button", label: "Deep", rect: row(0) }
        : { type: "Other", rect: row(0), children: [nested(depth - 1)] };
    expect(await show([nested(54)])).toEqual(["button Deep"]);
    expect(await show([nested(70)])).toEqual([expect.stringMatching(/^! .*60 or more deep/)]);
  });

  test("says so when nothing is visible", async () => {
    expect(await show([])).toEqual([expect.stringMatching(/^! XCTest reports nothing visible/)]);
  });

  test("fails on a tree with no sizes, where coordinates and pictures still work", async () => {
    const xml =
      '<XCUIElementTypeAny x="0" y="0" width="0" height="0"><XCUIElementTypeAny/></XCUIElementTypeAny>';
    expect(await open(app.phone.install(captureApp(xml)).bundleId)).toMatch(/^! .*no usable tree/);
    expect(await send("snapshot")).toMatchObject({ code: "unreadable_screen" });
    expect((await ok("tap", { x: 5, y: 6 })).changes).toMatch(/no usable tree/);
    expect(app.phone.touches.at(-1)!.fingers[0]!.from).toEqual({ x: 5, y: 6 });
    expect((await ok("screenshot")).scale).toBe(3);
  });
});

describe("names", () => {
  test("ignore case and typography, and prefer the exact match that can be tapped", async () => {
    const labels = ["\u200eDon\u2019t\u00a0Save\u2026", "Save as", "Save"];
    await show([
      { type: "StaticText", label: "Save", rect: row(5) },
      ...labels.map((label, at) => ({ type: "Button", label, rect: row(at) })),
    ]);
    expect((await ok("find", { text: "don't save..." })).element.label).toBe(labels[0]);
    expect((await ok("find", { text: "SAVE" })).element).toMatchObject({ label: "Save", type: "button" });
    expect(await ok("find", { text: "Wi-Fi", action: "exists" })).toMatchObject({ found: false });
    expect(await ok("find", { text: "button", by: "type", action: "all" })).toMatchObject({ count: 3 });
    expect(await send("click", { selector: "button" })).toMatchObject({ code: "unsupported" });
  });

  test("scroll to a row below the screen", async () => {
    await open(settings);
    expect((await ok("click", { name: "Developer" })).changes).toContain("No Developer settings");
  });

  test("scroll a lazy list both ways for a row that it has not made", async () => {
    await open("test.atl.controls");
    await ok("click", { name: "Feed" });
    expect(await ok("find", { text: "Story 60", action: "exists" })).toMatchObject({ found: false });
    await ok("find", { text: "Story 60", action: "tap" });
    expect(app.phone.controls.state.last).toBe("story 60");
    await ok("click", { name: "Story 6" });
    expect(app.phone.controls.state.last).toBe("story 6");
  });

  test("scroll reports how far the content went", async () => {
    await open(settings);
    const { dy } = await ok("scroll", { direction: "down", distance: 200 });
    expect(dy).toBe(app.phone.settings.page.offset);
    expect(Math.abs(dy - 200)).toBeLessThan(20);
    await ok("scroll", { direction: "bottom" });
    expect(await ok("scroll", { direction: "down" })).toMatchObject({
      moved: 0,
      changes: expect.stringContaining("Nothing scrolled"),
    });
  });
});

describe("changes", () => {
  const lossesIn = (changes: string) => withoutRefs(changes).filter((line) => /^(?:-|now:) /.test(line));

  test("counts the rows that scrolled away, and does not call them gone", async () => {
    await open(settings);
    const down = { direction: "down", distance: 200 };
    expect(lossesIn((await ok("scroll", down)).changes)).toEqual(["now: 4 lines out of view"]);
    await open("test.atl.controls");
    await ok("click", { name: "Feed" });
    expect(lossesIn((await ok("scroll", down)).changes)).toEqual(["now: 4 lines out of view"]);
    expect(lossesIn((await ok("click", { name: "Story 60" })).changes)).toEqual([
      expect.stringMatching(/^now: \d+ lines out of view$/),
    ]);
  });

  test("names a row that went, among others that scrolled away", async () => {
    let [offset, labels] = [0, ["Eggs", "Flour", "Milk", "Rice", "Salt"]];
    const cells = () => labels.map((label, at) => ({ type: "Cell", label, rect: row(at - offset) }));
    await show(() => [{ type: "Table", rect: rect(0, 100, 390, 600), children: cells() }]);
    [offset, labels] = [2, labels.filter((label) => label !== "Rice")];
    const { changes } = await ok("tap", { x: 5, y: 800 });
    expect(withoutRefs(changes)).toEqual(["now: 2 lines out of view", "- cell Rice"]);
  });
});

describe("refs", () => {
  test("follow a row that moved, and never pass to another", async () => {
    await open("test.atl.controls");
    const { changes } = await ok("click", { name: "Chores" });
    const [milk, rent] = [refOf(changes, "Remove (Buy milk)"), refOf(changes, "Remove (Pay rent)")];
    expect(await send("click", { name: "Remove" })).toMatchObject({ code: "ambiguous" });
    await ok("tapRef", { ref: milk });
    expect(await send("tapRef", { ref: milk })).toMatchObject({ code: "stale_ref" });
    await ok("tapRef", { ref: rent });
    expect(app.phone.controls.state.chores).toEqual(["Walk the dog"]);
    expect(await send("tapRef", { ref: milk })).toMatchObject({ code: "stale_ref" });
    await ok("click", { name: "Remove", row: "Walk the dog" });
    expect(app.phone.controls.state.chores).toEqual([]);
  });

  test("tap a row's switch on the switch", async () => {
    const ref = refOf(await open(settings), "Airplane Mode");
    expect((await ok("tapRef", { ref })).changes).toBe(`~ ${ref} switch Airplane Mode, on`);
    expect(await ok("check", { name: "Airplane Mode", checked: false })).toMatchObject({ verified: true });
    expect(app.phone.settings.airplaneMode).toBe(false);
  });
});

describe("waiting and batches", () => {
  test("waitFor sees a change that nothing announces", async () => {
    let label = "Working";
    await show(() => [{ type: "StaticText", label, rect: row(0) }]);
    const { reached, release } = app.wda.stall("GET /source");
    const waiting = ok("waitFor", { text: "Finished" });
    await reached;
    const poll = app.wda.stall("GET /source");
    release();
    await poll.reached;
    label = "Finished";
    poll.release();
    expect(await waiting).toEqual({ found: true });
  });

  test("a batch stops at its first failure", async () => {
    const reply = await send("batch", {
      commands: [
        { method: "openApp", params: { bundleId: settings, relaunch: true } },
        { method: "click", params: { name: "General" } },
        { method: "click", params: { name: "Abuot", timeout: 1.5 } },
        { method: "closeApp" },
      ],
    });
    expect(reply).toMatchObject({ code: "not_found", failedAt: 2, hint: expect.stringContaining('"About"') });
    expect(app.phone.settings.page.title).toBe("General");
  });
});

describe("marks and pictures", () => {
  test("a mark gives the point to tap, and can be tapped", async () => {
    await open(settings);
    const { label } = (await ok("markElements")).elements.find(({ text }) => text === "General");
    expect(await ok("getMarkInfo", { label })).toMatchObject({ tag: "cell", x: 195, y: 201 });
    expect(await ok("screenshot", { name: "General" })).toMatchObject({ width: 1170, height: 132 });
    await ok("clickMark", { label });
    expect(app.phone.settings.page.title).toBe("General");
  });

  test("captureForVision puts the words where they are drawn, and no password", async () => {
    await show([
      { type: "Button", label: "Continue", rect: rect(40, 400, 100, 20) },
      { type: "SecureTextField", label: "PIN", value: "tiger42", rect: row(0) },
    ]);
    const { pdf, elements } = await ok("captureForVision");
    expect(elements).toMatchObject([{ label: 0, text: "Continue", tapX: 90, tapY: 410 }, { text: "PIN" }]);
    const document = await getDocument({ data: new Uint8Array(Buffer.from(pdf, "base64")), verbosity: 0 })
      .promise;
    const page = await document.getPage(1);
    const { items } = (await page.getTextContent()) as { items: any[] };
    const [x, y] = page
      .getViewport({ scale: 390 / page.view[2]! })
      .convertToViewportPoint(
        ...(items.find(({ str }) => str === "Continue").transform.slice(4) as [number, number]),
      );
    expect(x).toBeCloseTo(40, 0);
    expect(Math.abs(y - 410)).toBeLessThanOrEqual(10);
    expect(JSON.stringify([items, elements])).not.toContain("tiger42");
  });
});
