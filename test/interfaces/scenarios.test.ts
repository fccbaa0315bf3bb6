import { readFile } from "node:fs/promises";
import { join } from "node:path";
import getPort from "get-port";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { root, useTerminal } from "./user.ts";

const user = useTerminal();

const watchClicks = `window.clicks = [];
  addEventListener("click", (event) => clicks.push([event.target.id, event.isTrusted]), true)`;

/** Each page has a control to tap by its coordinates, and one to click by its mark. */
const pages = {
  "a small form": {
    url: () => `${user.site.origin}/login`,
    tapped: { text: "Email", id: "email" },
    clicked: { text: "Password", id: "password" },
  },
  "AdminLTE's form": {
    url: () => user.real.urls.form,
    tapped: { text: "Check me out", id: "exampleCheck1" },
    clicked: { text: "Email address", id: "exampleInputEmail1" },
  },
  TodoMVC: {
    url: () => user.real.urls.todo,
    tapped: { text: "What needs to be done", id: "new-todo" },
    clicked: { text: "What needs to be done", id: "new-todo" },
  },
};

async function expectPdfWith(text: string) {
  expect(await user.output("pdftotext", ["page.pdf", "-"])).toContain(text);
}

async function expectPhoneSizedPng(png: Buffer) {
  const { format, width, height } = await sharp(png).metadata();
  expect(format).toBe("png");
  expect(height / width).toBeCloseTo(2.17, 1);
}

describe("bare curl", () => {
  async function post(port: "browser" | "native", body: string) {
    const args = ["-s", "--noproxy", "*", "-X", "POST", `${user.atl[port].url}/command`, "-d", body];
    const [json, status] = (await user.output("curl", [...args, "-w", "\n%{http_code}"])).split("\n");
    return { status: Number(status), ...JSON.parse(json!) };
  }

  const resultOn = (port: "browser" | "native") => async (method: string, params?: object) => {
    const reply = await post(port, JSON.stringify({ id: "1", method, params }));
    expect(reply, reply.error).toMatchObject({ status: 200, id: "1", success: true });
    return reply.result;
  };
  const [browser, native] = [resultOn("browser"), resultOn("native")];

  test.for(Object.entries(pages))("marks, captures and taps %s", async ([, { url, tapped, clicked }]) => {
    await browser("goto", { url: url() });
    await user.value(watchClicks);
    const { elements } = await browser("markElements");
    const labelOf = ({ text }: { text: string }) =>
      elements.find((mark: any) => mark.text.includes(text)).label;

    const capture = await browser("captureForVision", { savePath: user.folder, name: "page" });
    expect(capture.path).toBe(join(user.folder, "page.pdf"));
    await expectPdfWith(tapped.text);

    const { x, y } = await browser("getMarkInfo", { label: labelOf(tapped) });
    await browser("tap", { x, y });
    await browser("clickMark", { label: labelOf(clicked) });
    expect((await browser("evaluate", { script: "clicks" })).value).toEqual([
      [tapped.id, true],
      [clicked.id, true],
    ]);
    await expectPhoneSizedPng(Buffer.from((await browser("screenshot")).data, "base64"));
  });

  test("drives Settings", async () => {
    const labels = async () => (await native("snapshot")).elements.map(({ label }: any) => label);
    expect(await native("openApp", { bundleId: "com.apple.Preferences" })).toMatchObject({
      bundleId: "com.apple.Preferences",
      mode: "native",
      state: "running",
    });
    expect(await labels()).toContain("General");
    expect(await native("find", { text: "Wi-Fi", action: "tap" })).toMatchObject({ found: true });
    expect(await labels()).toContain("Networks");
    await expectPhoneSizedPng(Buffer.from((await native("screenshot")).data, "base64"));
    await native("swipe", { direction: "right" });
    expect(await labels()).toContain("General");
    expect(await native("closeApp")).toMatchObject({ closed: true });
  });

  test("gives each kind of mistake its code, and the next command works", async () => {
    const { outline } = await browser("goto", { url: `${user.site.origin}/cart` });
    const [, ref] = /(e\d+) button Pay/.exec(outline)!;
    await browser("click", { ref });
    const closed = `http://127.0.0.1:${await getPort()}/`;
    const mistakes = [
      ['{"method":"goto",', 400, "bad_request", /JSON/],
      ['{"method":"gotoo"}', 400, "unknown_method", /gotoo/],
      ['{"method":"goto","params":{}}', 400, "bad_request", /needs "url"/],
      [`{"method":"tapRef","params":{"ref":"${ref}"}}`, 200, "stale_ref", new RegExp(ref!)],
      [`{"method":"goto","params":{"url":"${closed}"}}`, 200, "navigation_failed", /refused/i],
    ] as const;
    for (const [body, status, code, error] of mistakes) {
      const failure = { status, code, success: false, error: expect.stringMatching(error) };
      expect(await post("browser", body)).toMatchObject(failure);
      expect((await browser("evaluate", { script: "6 * 7" })).value).toBe(42);
    }
  });
});

describe.for(["bash", "zsh"])("the helpers in %s", (shell) => {
  /** Each call gets a new shell, as an agent's do. */
  const argsFor = (script: string, words: string[]) => [
    "-euc",
    `source "${root}/scripts/atl-helper.sh"; ${script}`,
    shell,
    ...words,
  ];
  const sh = (script: string, ...words: string[]) => user.output(shell, argsFor(script, words));
  const onPages = Object.entries(pages).filter(([name]) => (shell === "zsh") === (name === "a small form"));

  test.for(onPages)("mark, capture and tap %s", async ([, { url, tapped, clicked }]) => {
    expect(await sh("atl_ping")).toBe('{"status":"ok"}');
    await sh('atl_goto "$1"; atl_mark', url());
    await user.value(watchClicks);
    expect(await sh("atl_capture_pdf . page")).toMatch(/\/page\.pdf$/);
    await expectPdfWith(tapped.text);

    const label = await sh('atl_find "$1"', tapped.text.toLowerCase());
    expect(JSON.parse(await sh('atl_info "$1"', label)).text).toContain(tapped.text);
    await sh('atl_tap $(atl_coords "$1"); atl_click "$(atl_find "$2")"', label, clicked.text);
    expect(JSON.parse(await sh(`atl_cmd evaluate '{"script":"clicks"}'`)).result.value).toEqual([
      [tapped.id, true],
      [clicked.id, true],
    ]);
    await sh("atl_screenshot page.png");
    await expectPhoneSizedPng(await readFile(join(user.folder, "page.png")));
  });

  test("drive Settings, with the mode kept between shells", async () => {
    await sh("atl_openapp com.apple.Preferences");
    expect(await sh("atl_mode")).toBe("native");
    expect(await sh("atl_snapshot -i")).toContain('"label":"General"');
    await sh("atl_find Wi-Fi tap");
    expect(await sh("atl_snapshot")).toContain('"label":"Networks"');
    await sh("atl_screenshot settings.png");
    await expectPhoneSizedPng(await readFile(join(user.folder, "settings.png")));
    await sh("atl_swipe right");
    expect(await sh("atl_snapshot")).toContain('"label":"General"');
    const { elements } = JSON.parse(await sh("atl_snapshot -i")).result;
    const general = elements.find(({ label }: any) => label === "General");
    expect(await sh('atl_tapref "$1"', general.ref)).toContain("About");
    expect(await sh("atl_native_swipe right")).toContain("Airplane Mode");
    expect(await sh(`atl_tap ${general.tapX} ${general.tapY}`)).toContain("About");
    await sh("atl_closeapp");
    expect(await sh("atl_mode")).toBe("browser");
  });

  test("pass text on as typed", async () => {
    const text = `it's "so" \\n $HOME \`id\` %s é😀\n\tend\n`;
    await user.atl.browser.ok("goto", { url: user.site.page("<textarea id=t></textarea>") });
    await sh('atl_mark; atl_click 0; atl_type "$1"; atl_type "$2"', text, "-n");
    expect(await user.value("t.value")).toBe(`${text}-n`);
  });

  test("fail with the command, and when nothing answers", async () => {
    const fail = (script: string, env = {}) => user.run(shell, argsFor(script, []), { env });
    expect(await fail("atl_cmd gotoo")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("unknown_method"),
    });
    const unanswered = await fail("atl_mark", { ATL_URL: `http://127.0.0.1:${await getPort()}` });
    expect(unanswered.exitCode).toBe(2);
    expect(unanswered.stderr).toContain("atl serve");
  });
});
