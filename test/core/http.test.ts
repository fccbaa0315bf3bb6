import { timingSafeEqual } from "node:crypto";
import { mkdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { requireKey, requireToken } from "../../core/http/guard.ts";
import { limits } from "../../core/limits.ts";
import { portAt, startAtl, type TestAtl } from "../support/atl.ts";
import { useBrowser } from "../support/browser.ts";
import { rawRequest } from "../support/raw-http.ts";

vi.mock("node:crypto", { spy: true });

const web = useBrowser();
const post = (body: string | Buffer, headers = {}) =>
  rawRequest(`${web.atl.browser.url}/command`, { body, headers });
const recordPathOf = (atl: TestAtl) => join(atl.home, "servers", `${new URL(atl.browser.url).port}.json`);

describe("the envelope", () => {
  test("ping and status", async () => {
    expect(await (await fetch(`${web.atl.browser.url}/ping`)).text()).toBe('{"status":"ok"}');
    expect(await (await fetch(`${web.atl.native.url}/ping`)).text()).toBe('{"status":"ok","mode":"native"}');
    const { reply } = await rawRequest(`${web.atl.browser.url}/status?wait`);
    expect(reply).toMatchObject({
      backend: "webkit",
      ready: true,
      version: expect.stringMatching(/^\d+\.\d+/),
    });
    expect(web.atl.output()).toContain("on webkit");
  });

  test.each(["application/x-www-form-urlencoded", "text/plain", "application/json", "nonsense", undefined])(
    "the body is JSON under the content type %s",
    async (type) => {
      const body = '\ufeff{"id":"é1","method":"evaluate","params":{"script":"\'a&b=%20+\'"}}\r\n';
      const { status, reply } = await post(body, type ? { "content-type": type } : {});
      expect([status, reply.id, reply.success, reply.result.value]).toEqual([200, "é1", true, "a&b=%20+"]);
    },
  );

  test.each([
    ['{"method":', "bad_request", /not valid JSON/],
    ["", "bad_request", /request must be a JSON object/],
    ["[1]", "bad_request", /request must be a JSON object/],
    ['{"command":"goto"}', "bad_request", /Did you mean "method"/],
    ['{"method":"navigate"}', "unknown_method", /Did you mean "goto"/],
    ['{"method":"fill","params":{"ref":"e1","text":"a"}}', "bad_request", /Did you mean "value"/],
    ['{"method":"click","params":{"text":"a"}}', "bad_request", /Did you mean "name"/],
    ['{"method":"click","params":{"nmae":"a"}}', "bad_request", /Did you mean "name"/],
    ['{"method":"click","params":{"x":1}}', "bad_request", /takes no "x"\. It takes: ref, /],
    ['{"method":"tap","params":{"ref":"e1"}}', "bad_request", /takes no "ref"\. It takes: x, y/],
    ['{"method":"getURL","params":{"timeout":5000}}', "bad_request", /`timeout`: Seconds/],
    ['{"method":"gotoo"}', "unknown_method", /Did you mean "goto"/],
    ['{"method":"constructor"}', "unknown_method", /no command/],
    ['{"method":"openApp"}', "unknown_method", /native port/],
    ['{"method":"goto"}', "bad_request", /needs "url"/],
    ['{"method":"click","params":{"selecter":"a"}}', "bad_request", /Did you mean "selector"/],
    ['{"method":"click","params":{"ref":"e1","name":"a"}}', "bad_request", /one target/],
    ['{"method":"tap","params":{"x":"1","y":2}}', "bad_request", /"x"/],
    ['{"method":"press","params":{"key":"Entre"}}', "bad_request", /"Enter"/],
    [`{"method":"tasks","params":{"a":${"[".repeat(100_000)}`, "bad_request", /nests/],
  ])("bad input %# is a 400 with its cause, and the next command works", async (body, code, words) => {
    const { status, reply } = await post(body);
    expect([status, reply.success, reply.code]).toEqual([400, false, code]);
    expect(`${reply.error} ${reply.hint}`).toMatch(words);
    expect(await web.value("1 + 1")).toBe(2);
  });

  test("bad JSON is not quoted back, as it may hold a password", async () => {
    expect(JSON.stringify((await post('{"value": hunter2}')).reply)).not.toContain("hunter2");
  });

  test("a command that was understood fails with a 200", async () => {
    const { status, reply } = await post('{"id":7,"method":"click","params":{"ref":"e99999"}}');
    expect([status, reply.id, reply.code]).toEqual([200, 7, "stale_ref"]);
  });

  test("a body past the limit is a 413", async () => {
    const { status, reply } = await post("{}", { "content-length": String(limits.bodyBytes + 1) });
    expect([status, reply.code]).toEqual([413, "too_large"]);
  });

  test("with no device, native commands say what to do", async () => {
    expect(await web.atl.native.send("snapshot")).toMatchObject({
      code: "no_device",
      hint: expect.stringContaining("--wda-url"),
    });
  });
});

describe("web pages", () => {
  test.each([
    { origin: "http://shop.test" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
    { host: "rebound.test:9222" },
    { host: "127.0.0.1.rebound.test" },
  ])("are refused on every route of both ports: %o", async (headers) => {
    for (const { url } of [web.atl.browser, web.atl.native]) {
      for (const [route, body] of [["/command", '{"method":"tasks"}'], ["/events"], ["/status"], ["/ping"]]) {
        const { status, reply } = await rawRequest(url + route, { headers: headers as {}, body });
        expect([status, reply.code]).toEqual([403, "forbidden"]);
      }
    }
  });

  test("a page in ATL's own browser cannot send it a command", async () => {
    const command = `${web.atl.browser.url}/command`;
    await web.open(`<form method="post" enctype="text/plain" action="${command}">
      <input type="hidden" name='{"method":"emergencyStop","id":"' value='"}'><button>Send</button></form>`);
    await web.value(
      `fetch("${command}", { method: "POST", mode: "no-cors", body: '{"method":"emergencyStop"}' }).then(() => 1, () => 0)`,
    );
    expect((await web.ok("click", { name: "Send" })).changes).toContain("forbidden");
    expect((await rawRequest(`${web.atl.browser.url}/status`)).reply.stopped).toBe(false);
  });

  test.each(["file:///etc/hostname", "javascript:1", " JavaScript:1"])("%s is not opened", async (url) => {
    expect((await web.send("goto", { url })).code).toBe("forbidden");
  });
});

test("--allow-scheme opens only the schemes that it names, and --approve-scripts holds every script", async () => {
  const atl = await startAtl({ args: ["--allow-scheme", "file", "--approve-scripts"] });
  onTestFinished(() => atl.stop());
  const path = join(atl.home, "page.html");
  await writeFile(path, "<h1>Local words</h1>");
  expect((await atl.browser.ok("goto", { url: pathToFileURL(path).href })).outline).toContain("Local words");
  expect((await atl.browser.send("goto", { url: "javascript:1" })).code).toBe("forbidden");

  const script = atl.browser.send("evaluate", { script: "document.title = 'Ran'" });
  await expect.poll(() => atl.browser.ok("tasks")).toMatchObject({ tasks: [{ kind: "approval" }] });
  expect(await atl.browser.ok("getTitle")).toEqual({ title: "" });
  await atl.browser.ok("emergencyStop");
  expect((await script).code).toBe("stopped");
});

describe("files", () => {
  test.each(["../out", "a/b", "..", "a\\b"])("the name %s cannot leave its folder", async (name) => {
    expect((await web.send("captureForVision", { savePath: web.atl.home, name })).code).toBe("bad_request");
    for (const method of ["saveState", "loadState", "clearState", "createSession"])
      expect((await web.send(method, { name })).code, method).toBe("bad_request");
  });

  test("a write follows a linked folder, but not a linked file", async () => {
    const { home } = web.atl;
    await mkdir(join(home, "real"));
    await symlink(join(home, "real"), join(home, "linked"));
    await writeFile(join(home, "precious"), "kept");
    await symlink(join(home, "precious"), join(home, "real", "trap.pdf"));
    expect((await web.send("captureForVision", { savePath: join(home, "linked"), name: "trap" })).code).toBe(
      "forbidden",
    );
    for (const method of ["har", "saveState"])
      expect((await web.send(method, { path: join(home, "real", "trap.pdf") })).code, method).toBe(
        "forbidden",
      );
    expect(await readFile(join(home, "precious"), "utf8")).toBe("kept");
    await web.ok("captureForVision", { savePath: join(home, "linked"), name: "fine" });
    expect((await readFile(join(home, "real", "fine.pdf"), "latin1")).slice(0, 5)).toBe("%PDF-");
  });

  test("no command can read the local user's key", async () => {
    await web.open("<textarea></textarea>");
    expect((await web.send("paste", { selector: "textarea", path: recordPathOf(web.atl) })).code).toBe(
      "forbidden",
    );
  });
});

describe("off loopback", () => {
  let atl: TestAtl;
  let token: string;
  beforeAll(async () => {
    atl = await startAtl({ args: ["--host", "0.0.0.0"] });
    ({ token } = JSON.parse(await readFile(recordPathOf(atl), "utf8")));
  });
  afterAll(() => atl.stop());

  test("a generated token is required, and only its owner can read it", async () => {
    expect((await stat(recordPathOf(atl))).mode & 0o777).toBe(0o600);
    expect(atl.output()).not.toContain(token);
    for (const headers of [{}, { authorization: "Bearer wrong" }] as {}[]) {
      const { status, reply } = await rawRequest(`${atl.native.url}/command?token=${token}`, {
        headers,
        body: '{"method":"tasks"}',
      });
      expect([status, reply.code]).toEqual([401, "unauthorized"]);
    }
    expect(await portAt(atl.native.url, { authorization: `Bearer ${token}` }).ok("tasks")).toEqual({
      tasks: [],
    });
  });

  test("every route but /ping wants the token", async () => {
    for (const { url } of [atl.browser, atl.native]) {
      const routes = [["/ping"], ["/status"], ["/events"], ["/openapi.json"], ["/command", "{}"]];
      const replies = await Promise.all(routes.map(([route, body]) => rawRequest(url + route, { body })));
      expect(replies.map(({ status }) => status)).toEqual([200, 401, 401, 401, 401]);
    }
  });

  test("the token and the key are compared in constant time, whatever the length of a guess", () => {
    for (const guess of ["", token.slice(1), `${token.slice(1)}!`]) {
      vi.mocked(timingSafeEqual).mockClear();
      expect(() => requireToken({ authorization: `Bearer ${guess}` }, token)).toThrow("missing or wrong");
      expect(() => requireKey({ "x-atl-key": guess }, token)).toThrow("local user");
      expect(timingSafeEqual).toHaveBeenCalledTimes(2);
    }
  });

  test("files are confined to one folder", async () => {
    const remote = portAt(atl.browser.url, { authorization: `Bearer ${token}` });
    await remote.ok("captureForVision", { savePath: "shots" });
    expect((await stat(join(atl.home, "files/shots/page.pdf"))).size).toBeGreaterThan(0);
    await symlink(atl.home, join(atl.home, "files/way-out"));
    for (const savePath of [atl.home, "..", "way-out"]) {
      expect((await remote.send("captureForVision", { savePath })).code).toBe("forbidden");
    }
  });

  test("no command reads or writes a file outside that folder", async () => {
    const remote = portAt(atl.browser.url, { authorization: `Bearer ${token}` });
    const path = join(atl.home, "outside.json");
    await writeFile(path, '{"cookies":[]}');
    await remote.ok("goto", { url: web.site.page("<input type=file>") });
    for (const method of ["loadState", "importCookies", "paste", "saveState", "har"])
      expect((await remote.send(method, { path })).code, method).toBe("forbidden");
    expect((await remote.send("upload", { paths: [path] })).code).toBe("forbidden");
  });
});

test("a taken port is reported with the fix", async () => {
  await expect(startAtl({ args: ["--port", new URL(web.atl.browser.url).port] })).rejects.toThrow(
    /Cannot listen[^]*--port/,
  );
});
