import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { har as validateHar } from "har-validator";
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { startRealPages } from "../support/real-pages.ts";

const browser = useBrowser();
const { ok, send, open, value } = browser;
const entries = async (method: string, params = {}) => (await ok(method, params)).entries;
const pixel = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");
let foreignRequests = 0;

beforeAll(() => {
  const { site } = browser;
  site.route("/api/echo", (request, response) => {
    const { method, headers } = request;
    response.writeHead(200, {
      "content-type": "application/json",
      "set-cookie": "sid=c00kie; Path=/; HttpOnly",
    });
    void text(request).then((sent) =>
      response.end(JSON.stringify({ method, sent, note: headers["x-note"], jar: headers.cookie?.length })),
    );
  });
  site.route("/api/items", (_request, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end('["real"]'),
  );
  site.route("/pixel.gif", (_request, response) =>
    response.writeHead(200, { "content-type": "image/gif" }).end(pixel),
  );
  site.route("/hop", (request, response) =>
    response.writeHead(302, { location: request.url!.split("?to=")[1] }).end(),
  );
  site.route("/cut", (request) => request.destroy());
  site.route("/foreign", (_request, response) =>
    response.writeHead(200, { "access-control-allow-origin": "*" }).end(String(++foreignRequests)),
  );
});

beforeEach(async () => {
  await Promise.all([ok("unmock"), ok("console", { clear: true }), ok("network", { clear: true })]);
});

describe("console", () => {
  test("has messages and uncaught errors, across navigations", async () => {
    await open(`<script>console.log("%s has %d", "Ann", 2, { a: [1, "b"] }, null); for (const _ of "abc") console.warn("again");</script>
      <script>function fail() { null.x } fail()</script>`);
    await open("<script>Promise.reject(new Error('unhandled'))</script>");
    await expect
      .poll(() => entries("console"))
      .toMatchObject([
        { level: "log", source: "console", text: 'Ann has 2 {a: [1, "b"]} null' },
        { level: "warning", text: "again", count: 3 },
        { level: "error", source: "exception", text: expect.stringContaining("TypeError"), line: 2 },
        { level: "error", source: "exception", text: expect.stringContaining("unhandled") },
      ]);
    expect(await ok("console", { level: "error", limit: 1 })).toMatchObject({
      total: 2,
      entries: [{ text: expect.stringContaining("unhandled") }],
    });
  });

  test("shows a repeat after clearing, and keeps only the newest of a flood", async () => {
    await open("");
    await value("console.log('same')");
    await ok("console", { clear: true });
    await value("console.log('same')");
    expect(await entries("console")).toMatchObject([{ text: "same" }]);
    await value("for (let i = 1; i <= 1100; i++) console.log(i)");
    expect(await ok("console", { limit: 1 })).toMatchObject({
      total: 1000,
      dropped: 101,
      entries: [{ text: "1100" }],
    });
  });
});

describe("the network log", () => {
  const makeRequests = async () => {
    await open('<img src="/pixel.gif">');
    await value(`(async () => {
      await (await fetch("/hop?to=/api/items")).text();
      await (await fetch("/api/users/7?a[]={b}|%")).text();
      await (await fetch("/api/users/8")).text();
      await (await fetch("/api/echo", { method: "POST", body: "hello" })).text();
      await fetch("/cut").catch(() => {});
    })()`);
  };

  test("filters requests, sums them up, and keeps API bodies past a navigation", async () => {
    await makeRequests();
    const paths = async (filter: object) =>
      (await entries("network", filter)).map(({ url }: any) => new URL(url).pathname);
    expect(await paths({ status: 302 })).toEqual(["/hop"]);
    expect(await paths({ method: "post" })).toEqual(["/api/echo"]);
    expect(await paths({ type: "api", failed: true })).toEqual(["/api/users/7", "/api/users/8", "/cut"]);
    expect(await paths({ url: "/api/*", status: "2xx" })).toEqual(["/api/items", "/api/echo"]);
    expect(await ok("responseBody", { url: "pixel" })).toMatchObject({
      base64: true,
      body: pixel.toString("base64"),
      size: pixel.length,
    });
    const summary = await ok("apis");
    expect(summary.apis[0]).toMatchObject({
      url: `${browser.site.origin}/api/users/:id`,
      count: 2,
      statuses: [404],
      query: ["a[]"],
    });
    expect(summary.domains).toMatchObject([{ domain: "127.0.0.1" }]);

    await open("");
    const [{ id }] = await entries("network", { method: "POST" });
    expect(await ok("responseBody", { id })).toMatchObject({
      requestBody: "hello",
      body: expect.stringContaining('"sent":"hello"'),
    });
    expect(await send("responseBody", { url: "/cut" })).toMatchObject({ code: "not_found" });
  });

  test("exports HAR that a public validator accepts", async () => {
    await makeRequests();
    const { path } = await ok("har", { path: join(browser.atl.home, "log.har"), bodies: "all" });
    const archive = JSON.parse(await readFile(path, "utf8"));
    await validateHar(archive);
    await validateHar(await ok("har", { redact: false }));
    const entry = (end: string) =>
      archive.log.entries.find(
        ({ request }: any) => request.url.endsWith(end) && !request.url.includes("hop"),
      );
    expect(entry("/api/items").response).toMatchObject({
      status: 200,
      content: { text: '["real"]', size: 8 },
    });
    expect(entry("/pixel.gif").response.content.encoding).toBe("base64");
    expect(entry("/cut").response.status).toBe(0);
    delete entry("/cut").timings;
    await expect(validateHar(archive)).rejects.toThrow();
  });

  test("hides credentials and typed passwords unless asked", async () => {
    await open('<input type="password" id="p">');
    await ok("fill", { selector: "#p", value: "tr0ub4dor &3" });
    await value(`(async () => {
      console.log("typed", p.value);
      for (const body of ['{"password":"hunter2"}', new URLSearchParams({ x: p.value })])
        await (await fetch("/api/echo?token=t0ken", { method: "POST", body, headers: { Authorization: "Basic b4sic" } })).text();
    })()`);
    const everything = async (redact?: boolean) =>
      JSON.stringify([
        await ok("console", { redact }),
        await ok("network", { redact, details: true }),
        await ok("har", { redact }),
        await ok("responseBody", { redact, url: "echo" }),
      ]);
    const [hidden, shown] = [await everything(), await everything(false)];
    for (const secret of ["tr0ub4dor", "hunter2", "t0ken", "b4sic", "c00kie"]) {
      expect(shown).toContain(secret);
      expect(hidden).not.toContain(secret);
    }
  });

  test("performance gives the page's own figures", async () => {
    await open('<p>Text<img src="/pixel.gif?fresh">');
    const figures = await ok("performance");
    expect((await ok("performance", { limit: 0 })).slowest).toEqual([]);
    expect(figures.loadMs).toBe(
      await value("Math.round(performance.getEntriesByType('navigation')[0].loadEventEnd)"),
    );
    expect(figures.slowest).toContainEqual(
      expect.objectContaining({ url: expect.stringContaining("pixel.gif"), type: "img" }),
    );
  });
});

describe("mocks", () => {
  const app = `<ul></ul><script>
    window.shown = fetch("/api/items").then((reply) => reply.json()).catch(() => ["offline"])
      .then((items) => document.querySelector("ul").innerHTML = items.map((item) => "<li>" + item).join(""))
      .then(() => document.body.innerText.trim().split("\\n"));
  </script>`;

  test("change what an app shows, through navigations, process swaps and new tabs", async () => {
    const { id } = await ok("mock", { pattern: "**/api/items", body: ["thé", "中"] });
    const swapping = { headers: { "cross-origin-opener-policy": "same-origin" } };
    for (const url of [browser.site.page(app), browser.site.crossSite(browser.site.page(app, swapping))]) {
      await ok("goto", { url });
      expect(await value("shown")).toEqual(["thé", "中"]);
    }
    const { tabId } = await ok("openTab", { url: browser.site.page(app) });
    expect(await value("shown")).toEqual(["thé", "中"]);
    expect(await entries("network", { type: "api" })).toMatchObject([{ mocked: true, status: 200 }]);
    await ok("closeTab", { tabId });
    expect((await ok("listMocks")).mocks).toEqual([{ id, pattern: "**/api/items", status: 200, hits: 3 }]);

    await ok("unmock", { id });
    await ok("reload");
    expect(await value("shown")).toEqual(["real"]);
    expect(await send("unmock", { id })).toMatchObject({ code: "not_found" });
  });

  test("change what a real app shows: the search of the Python docs", async () => {
    const real = await startRealPages();
    onTestFinished(() => real.stop());
    const summary = async () => {
      await ok("goto", { url: `${real.origin}/python/search.html?q=zipapp`, changes: false });
      await ok("waitFor", { text: "Search finished", timeout: 30 });
      return (await ok("content", { selector: "li:first-child > p.context", format: "text", timeout: 30 }))
        .content;
    };
    await ok("mock", {
      pattern: "/python/library/*.html",
      body: '<div role="main">Made-up words on zipapp</div>',
    });
    expect(await summary()).toBe("Made-up words on zipapp");
    await ok("unmock");
    expect(await summary()).toContain("executable Python zip archives");
  });

  test("that let a page through do not repeat its request when it moves to a new process", async () => {
    let loads = 0;
    const url = browser.site.route("/isolated", (_request, response) => {
      loads += 1;
      response
        .writeHead(200, { "content-type": "text/html", "cross-origin-opener-policy": "same-origin" })
        .end(app);
    });
    await ok("mock", { pattern: "*", method: "POST" });
    await ok("mock", { pattern: "/api/items", body: ["made"] });
    for (const way of [url, `${browser.site.origin}/hop?to=${browser.site.crossSite(url)}`]) {
      await open("");
      await ok("goto", { url: way });
      expect(await value("shown")).toEqual(["made"]);
    }
    expect(loads).toBe(2);
  });

  test("abort, delay, run out, and stand in for pages and other origins", async () => {
    await ok("mock", { pattern: "/api/items", abort: true, times: 1 });
    await open(app);
    expect(await value("shown")).toEqual(["offline"]);
    await ok("reload");
    expect(await value("shown")).toEqual(["real"]);

    await ok("mock", { pattern: "/held", delayMs: 600_000 });
    await ok("mock", {
      pattern: "/soon",
      delayMs: 20,
      status: 503,
      headers: { "Retry-After": "3" },
      method: "put",
    });
    await ok("goto", { url: browser.site.page("<script>fetch('/held')</script>"), changes: false });
    expect(await ok("fetch", { url: "/soon", method: "PUT" })).toMatchObject({
      status: 503,
      headers: { "retry-after": "3" },
    });
    expect(await ok("fetch", { url: "/soon" })).toMatchObject({ status: 404 });
    expect(await entries("network", { url: "/held" })).toMatchObject([{ pending: true }]);
    const far = browser.site.crossSite(`${browser.site.origin}/soon`);
    expect(
      await value(`fetch("${far}", { method: "PUT", credentials: "include" }).then((reply) => reply.status)`),
    ).toBe(503);

    await ok("mock", { pattern: "/made", body: "<title>Café</title>" });
    expect(await ok("goto", { url: `${browser.site.origin}/made` })).toMatchObject({
      title: "Café",
      status: 200,
    });
  });
});

describe("fetch", () => {
  test("sends the page's cookies, and gives text, bytes or the start of a body", async () => {
    await open("");
    await ok("fetch", { url: "/api/echo" });
    const reply = await ok("fetch", {
      url: "api/echo",
      method: "post",
      headers: { "X-Note": "hi" },
      body: { a: "`${é}" },
    });
    expect(JSON.parse(reply.body)).toEqual({
      method: "POST",
      sent: '{"a":"`${é}"}',
      note: "hi",
      jar: "sid=c00kie".length,
    });
    expect(await ok("fetch", { url: "/hop?to=/pixel.gif" })).toMatchObject({
      status: 200,
      base64: true,
      body: pixel.toString("base64"),
    });
    expect(await ok("fetch", { url: "/api/items", maxBytes: 3 })).toMatchObject({
      body: '["r',
      truncated: true,
    });
    expect(await send("fetch", { url: "/cut" })).toMatchObject({ code: "request_failed" });
    expect(await send("fetch", { url: "/", body: "with GET" })).toMatchObject({ code: "bad_request" });
  });

  test("stays on the page's origin, and refuses headers that speak for the user", async () => {
    await open("");
    const foreign = browser.site.crossSite(`${browser.site.origin}/foreign`);
    for (const url of [foreign, `/hop?to=${foreign}`, "data:,x"])
      expect(await send("fetch", { url })).toMatchObject({ code: "forbidden" });
    for (const name of ["Cookie", "AUTHORIZATION", "origin", "Referer", "Host"])
      expect(await send("fetch", { url: "/foreign", headers: { [name]: "x" } })).toMatchObject({
        code: "forbidden",
      });
    expect(foreignRequests).toBe(0);
  });
});
