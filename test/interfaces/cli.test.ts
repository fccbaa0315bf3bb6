import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import getPort from "get-port";
import sharp from "sharp";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { watchEvents } from "../support/events.ts";
import { root, useTerminal } from "./user.ts";

const user = useTerminal();
const atl = user.cli;
const attempt = (...args: string[]) => user.run("atl", args);
const open = (path: string) => user.atl.browser.ok("goto", { url: user.site.origin + path });

describe("output", () => {
  test("is the outline, the changes or the bare value", async () => {
    expect(await atl("goto", `${user.site.origin}/login`)).toMatch(
      /^Sign in \| .*\n# Your account\ne\d+ textbox/,
    );
    expect(await atl("fill", "#email", "007")).toMatch(/^~ e\d+ textbox Email = 007[^\n]*$/);
    expect(await atl("getTitle")).toBe("Sign in");
    expect(await atl("evaluate", "({ list: [1, true] })")).toBe('{"list":[1,true]}');
    expect(await atl("listTabs")).toMatch(/^tabs \(tabId url title active\):\nt\d+ http\S+ "Sign in" true$/);
  });

  test("is the envelope with --json, for a failure too", async () => {
    await open("/cart");
    expect(JSON.parse(await atl("getTitle", "--json"))).toEqual({
      id: null,
      success: true,
      result: { title: "Cart" },
    });
    const { stdout, exitCode } = await attempt("--json", "gotoo");
    expect(JSON.parse(stdout)).toMatchObject({ success: false, code: "unknown_method" });
    expect(exitCode).toBe(1);
  });

  test("has none of a page's control characters", async () => {
    expect(await atl("evaluate", String.raw`"a\x1b[2Jb\x9bc"`)).toBe("a\ufffd[2Jb\ufffdc");
  });

  test("of a picture goes to the file that is named, or to a new one", async () => {
    await atl("screenshot", "shots/page.jpg");
    expect((await sharp(join(user.folder, "shots/page.jpg")).metadata()).format).toBe("jpeg");
    await atl("captureForVision", "page.pdf");
    expect(await readFile(join(user.folder, "page.pdf"), "latin1")).toMatch(/^%PDF/);
    const [, path] = /^path: (.*)$/m.exec(await atl("native", "screenshot"))!;
    expect((await sharp(path).metadata()).format).toBe("png");
  });

  test.for([
    [["clik"], /^unknown_method: .*\n.*"click"/],
    [["click", "e1", "--timout", "1"], /^bad_request: .*\n.*--timeout/],
    [["--timeout", "1", "click", "e1"], /^bad_request: --timeout comes before/],
    [["tap", "left", "3"], /^bad_request: "x" must be a number/],
    [["fill", "Email"], /^bad_request: fill needs "value"[^]*Usage: atl fill TARGET VALUE/],
    [["captureJPEG", "page.png"], /^bad_request: page.png would hold a JPEG/],
    [["click", "Sign", "in"], /^bad_request: [^]*quotes/],
    [["click", "Nothing here", "--timeout", "1.5"], /^not_found: /],
  ] as const)("of the mistake %j goes to stderr", async ([args, message]) => {
    expect(await attempt(...args)).toEqual({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});

test("takes text that looks like a flag after --", async () => {
  await open("/");
  await atl("fill", "Search", "--", "--json");
  expect(await user.value("document.forms[0].q.value")).toBe("--json");
});

test("takes a selector or a point for the ends of a drag", async () => {
  const html = `<p id=from style="touch-action: none" onpointerdown="held = true">Milk</p>
    <script>onpointerup = ({ x, y }) => (dropped = [held, x, y])</script>`;
  await user.atl.browser.ok("goto", { url: user.site.page(html) });
  await atl("drag", "#from", '{"x":50,"y":200}', "--duration", "0.05");
  expect(await user.value("dropped")).toEqual([true, 50, 200]);
});

describe("batch", () => {
  test("reads a file as Windows saves it, and with --quiet prints only the last action", async () => {
    const lines = [
      "# sign in",
      `goto ${user.site.origin}/login`,
      "",
      "fill Email a@b.test",
      'click "Sign in"',
    ];
    await writeFile(join(user.folder, "steps.txt"), `\ufeff${lines.join("\r\n")}\r\n`);
    const printed = await atl("batch", "steps.txt", "--quiet");
    expect(printed).toContain("[3] Account");
    expect(printed).not.toContain("Email");
  });

  test("stops at a failure, and says what ran", async () => {
    await open("/cart");
    const input = 'check "Gift wrap"\nclick Nothing --timeout 1.5\nclick Pay';
    const { stdout, stderr, exitCode } = await user.run("atl", ["batch"], { input });
    expect(stdout).toMatch(/^\[1\] .*Gift wrap, checked$/);
    expect(stderr).toMatch(/^\[2\] click failed\. not_found: [^]*Not run: 1 more\.$/);
    expect(exitCode).toBe(1);
    expect(await user.value("document.body.innerText")).not.toContain("Thank you");
  });

  test("runs nothing when a line has a mistake", async () => {
    await open("/cart");
    const { stderr } = await user.run("atl", ["batch"], { input: "click Pay\nclik Remove" });
    expect(stderr).toMatch(/^unknown_method: Line 2/);
    expect(await user.value("document.body.innerText")).not.toContain("Thank you");
  });
});

test("prints events until its reader leaves", async () => {
  let printed;
  const reading = user.output("sh", ["-c", "atl events command | head -1"]).then((text) => (printed = text));
  await vi.waitUntil(() => user.atl.browser.ok("getURL").then(() => printed), { timeout: 30_000 });
  expect(JSON.parse(await reading)).toMatchObject({ type: "command", method: "getURL" });
});

test("answers a question from askHuman", async () => {
  const events = await watchEvents(user.atl.browser.url);
  onTestFinished(() => events.close());
  const asked = atl("askHuman", "What is the code?");
  await events.next(({ type }) => type === "task");
  const [{ id }] = (await user.atl.browser.ok("tasks")).tasks;
  await atl("answer", id, "4711");
  expect(await asked).toBe("4711");
});

test("starts one server for racing first commands, finds its token, reports on it and stops it", async () => {
  const [url, nativeUrl] = [await getPort(), await getPort()].map((port) => `http://127.0.0.1:${port}`);
  const home = join(user.folder, "home");
  const env = { ATL_HOME: home, ATL_URL: url, ATL_NATIVE_URL: nativeUrl, ATL_TOKEN: "s3cret" };
  const own = (...args: string[]) => user.output("atl", args, { env });
  onTestFinished(() => own("stop").then(() => undefined));

  expect(await user.run("atl", ["status"], { env })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^no_server: /),
  });
  const [outline, sum] = await Promise.all([own("goto", user.site.origin), own("evaluate", "1 + 1")]);
  expect(outline).toContain("# Shop");
  expect(sum).toMatch(/^2/);
  const { pid } = JSON.parse(await readFile(join(home, "servers", `${new URL(url!).port}.json`), "utf8"));
  expect(await own("status", "--wait")).toContain(`pid ${pid}\nbrowser ${url}: ready, webkit`);
  const unaided = { env: { ...env, ATL_NATIVE_URL: "", ATL_TOKEN: "" } };
  expect(await user.output("atl", ["native", "tasks"], unaided)).toBe("tasks: none");
  const helper = ["-c", `source "${root}/scripts/atl-helper.sh"; atl_cmd getTitle`];
  expect(await user.output("bash", helper, { env })).toContain('"title":"Shop"');
  expect((await user.run("bash", helper, unaided)).stdout).toContain('"code":"unauthorized"');
  expect(await own("stop")).toBe("Stopped.");
  expect(await own("stop")).toMatch(/^No ATL runs/);
});

test("does not take another program on its port for ATL", async () => {
  const { stderr, exitCode } = await user.run("atl", ["getURL"], { env: { ATL_URL: user.site.origin } });
  expect(stderr).toMatch(/^no_server: .* is not ATL/);
  expect(exitCode).toBe(1);
});

test("help lists the commands and tools, and gives an example of one", async () => {
  const help = await atl("--help");
  for (const name of [
    "serve",
    "view",
    "run",
    "record",
    "grid-config",
    "mcp",
    "doctor",
    "devices",
    "goto URL",
    "openApp",
  ])
    expect(help).toContain(`\n  ${name} `);
  for (const synopsis of ["click TARGET", "content [TARGET]", "expect [TARGET]", "paste [TARGET] [TEXT]"])
    expect(help).toContain(`\n  ${synopsis} `);
  expect(await atl("fill", "--help")).toMatch(
    /^Usage: atl fill TARGET VALUE\n[^]*--submit[^]*\n {2}atl fill Email/,
  );
});

describe("completion", () => {
  test("in bash offers commands, choices and flags", async () => {
    const script = `eval "$(atl completion bash)"
      offer() { COMP_WORDS=(atl "$@") COMP_CWORD=$#; _atl_complete; echo "\${COMPREPLY[*]}"; }
      offer native openA; offer scroll bo; offer fill --sub; offer serve --wda`;
    expect(await user.output("bash", ["-ec", script])).toBe("openApp\nbottom\n--submit\n--wda-url");
  });

  test("in zsh offers choices for an empty word", async () => {
    const script = `compdef() { :; }; compadd() { shift; echo "$@"; }; eval "$(atl completion zsh)"
      words=(atl dialog "") CURRENT=3; _atl_complete`;
    expect(await user.output("zsh", ["-fec", script])).toBe("get accept dismiss");
  });
});
