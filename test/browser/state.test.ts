import { readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import which from "which";
import { scratchFolder, type TestAtl } from "../support/atl.ts";
import { startBrowser } from "../support/browser.ts";
import { startSite, type TestSite } from "../support/site.ts";

let home: string;
let atl: TestAtl;
let site: TestSite;
let requests = 0;

const ok = (method: string, params = {}) => atl.browser.ok(method, params);
const send = (method: string, params = {}) => atl.browser.send(method, params);
const value = async (script: string, params = {}) =>
  (await ok("evaluate", { script, changes: false, ...params })).value;
const names = async (params = {}) =>
  (await ok("getCookies", params)).cookies.map(({ name }: any) => name).sort();

/** What the server and the page each know of the visitor. */
async function visitor(origin = site.origin, params = {}) {
  await ok("goto", { url: `${origin}/account/me`, changes: false, ...params });
  return value("[document.body.innerText.split('; ').sort().join(), localStorage.user ?? null]", params);
}
const logIn = (user: string, origin = site.origin, params = {}) =>
  ok("goto", { url: `${origin}/login?${user}`, changes: false, ...params });
const known = (user: string) => [`deep=${user},id=${user}`, user];
const stranger = ["nobody", null];

async function restart() {
  await atl.stop();
  atl = await startBrowser({ home });
}

async function fileWith(content: string | Buffer) {
  await writeFile(join(home, "given"), content);
  return join(home, "given");
}

beforeAll(async () => {
  home = await scratchFolder();
  [atl, site] = await Promise.all([startBrowser({ home }), startSite()]);
  site.route("/login", (request, response) => {
    const user = request.url!.split("?")[1];
    const cookies = [`id=${user}; HttpOnly; Path=/`, `deep=${user}; Path=/account; Max-Age=3600`];
    response.writeHead(200, { "content-type": "text/html", "set-cookie": cookies });
    response.end(`<script>localStorage.user = "${user}"</script>Welcome`);
  });
  site.route("/account/me", (request, response) => {
    response
      .writeHead(200, { "content-type": "text/html", "cache-control": "no-store" })
      .end(request.headers.cookie ?? "nobody");
  });
  for (const path of ["/", "/robots.txt"])
    site.route(path, (_request, response) => response.end(String(++requests)));
});
beforeEach(() => ok("clearState"));
afterAll(async () => {
  await Promise.all([atl?.stop(), site?.stop()]);
  await rm(home, { recursive: true, force: true });
});

test("logins survive a restart, by a saved state or a named session, and stay apart", async () => {
  const other = site.crossSite(site.origin);
  await logIn("ann");
  await logIn("amy", other);
  await ok("goto", { url: "about:blank" });
  const saved = await ok("saveState", { name: "both" });
  expect(saved).toMatchObject({ cookies: 4, origins: 2 });
  expect((await stat(saved.path)).mode & 0o777).toBe(0o600);
  expect(JSON.parse(await readFile(saved.path, "utf8")).version).toBe(1);
  await ok("createSession", { name: "kept" });
  await logIn("bob", site.origin, { session: "kept" });
  await ok("createSession", { name: "brief", ephemeral: true });
  await logIn("cy", site.origin, { session: "brief" });

  await restart();
  expect(await ok("loadState", { name: "both" })).toEqual({ cookies: 4, origins: 2, skipped: [] });
  expect(requests).toBe(0);
  expect(await visitor()).toEqual(known("ann"));
  expect(await visitor(other)).toEqual(known("amy"));
  for (const [name, expected] of [
    ["kept", known("bob")],
    ["brief", stranger],
  ] as const) {
    await ok("createSession", { name });
    expect(await visitor(site.origin, { session: name })).toEqual(expected);
  }
  await ok("closeSession", { name: "brief" });

  await logIn("dee", site.origin, { session: "kept" });
  await visitor(site.origin, { session: "kept" });
  const file = () => readFile(join(home, "sessions", "kept.json"), "utf8");
  await expect.poll(file).not.toContain("bob");
  expect(JSON.parse(await file()).cookies.map((cookie: any) => cookie.value)).toEqual(["dee", "dee"]);
  await ok("goto", { url: "about:blank", session: "kept" });
  await ok("deleteCookies", { name: "deep", session: "kept" });
  expect(JSON.parse(await file()).cookies).toMatchObject([{ name: "id" }]);
  await ok("clearState", { session: "kept" });
  expect(JSON.parse(await file())).toEqual({ version: 1, cookies: [], origins: [] });
  await ok("closeSession", { name: "kept" });
}, 120_000);

test("Playwright loads our state, and we load Playwright's", async () => {
  await logIn("ann");
  const { path } = await ok("saveState", { path: join(home, "shared.json") });
  const browser = await chromium.launch({ executablePath: await which("chromium") });
  try {
    const context = await browser.newContext({ storageState: path });
    const page = await context.newPage();
    await page.goto(`${site.origin}/account/me`);
    expect(
      await page.evaluate("[document.body.innerText.split('; ').sort().join(), localStorage.user]"),
    ).toEqual(known("ann"));
    await page.goto(`${site.origin}/login?pat`);
    await context.storageState({ path });
  } finally {
    await browser.close();
  }
  await value("localStorage.leftover = 1");
  expect(await ok("loadState", { path })).toEqual({ cookies: 2, origins: 1, skipped: [] });
  expect(await visitor()).toEqual(known("pat"));
  expect((await ok("storage")).localStorage).toEqual({ user: "pat" });
});

test("cookies are set, listed and deleted, whatever page is open", async () => {
  await visitor();
  const expires = Math.floor(Date.now() / 1000) + 3600;
  const full = {
    name: "a",
    value: "1",
    domain: "127.0.0.1",
    path: "/",
    expires,
    httpOnly: true,
    secure: false,
    sameSite: "Strict",
  };
  const cookies = [
    full,
    { name: "a", value: "2", path: "/account" },
    { name: "far", value: "3", url: site.crossSite(site.origin), secure: true },
  ];
  expect(await ok("setCookies", { cookies })).toEqual({ count: 3 });
  expect(await visitor()).toEqual(["a=1,a=2", null]);
  expect(await names()).toEqual(["a", "a", "far"]);
  const [read] = (await ok("getCookies", { url: site.origin })).cookies;
  expect(read).toEqual({ ...full, expires: expect.closeTo(expires, -1) });

  expect(await ok("deleteCookies", { cookies: [{ name: "a", path: "/account" }] })).toEqual({ deleted: 1 });
  expect(await visitor()).toEqual(["a=1", null]);
  expect(await ok("deleteCookies")).toEqual({ deleted: 2 });
  expect(await visitor()).toEqual(stranger);
});

test("a SameSite cookie is found on a page that another site led to", async () => {
  await ok("goto", { url: site.page("", { path: "/here" }) });
  await ok("setCookies", { cookies: [{ name: "strict", value: "1", sameSite: "Strict" }] });
  await ok("goto", { url: site.crossSite(site.page(`<a href="${site.origin}/here">Back</a>`)) });
  await ok("click", { name: "Back" });
  expect(await names({ url: site.origin })).toEqual(["strict"]);
  await ok("reload");
  expect(await ok("deleteCookies", { url: site.origin })).toEqual({ deleted: 1 });
});

test("a site's service worker does not hide its cookies, and is removed with them", async () => {
  site.route("/worker.js", (_request, response) => {
    response.writeHead(200, { "content-type": "text/javascript" });
    response.end(`onfetch = (event) => event.respondWith(new Response("Offline"))`);
  });
  await visitor();
  await value(`document.cookie = "scripted=1"; document.cookie = "nameless; path=/";
    navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => 0)`);
  await ok("goto", { url: "about:blank" });
  expect(await names()).toEqual(["", "scripted"]);
  expect(await ok("clearState")).toMatchObject({ cookies: 2 });
  expect(await visitor()).toEqual(stranger);
});

test("a cookie that cannot be set is a failure, and is named", async () => {
  const url = site.origin;
  const invalid = await send("setCookies", {
    cookies: [
      { name: "fine", value: "1", url },
      { name: "old", value: "1", url, expires: 5 },
    ],
  });
  expect(invalid).toMatchObject({
    code: "value_rejected",
    error: expect.stringContaining('"old" (it expired'),
  });
  const dropped = await send("setCookies", {
    cookies: [{ name: "__Host-id", value: "1", url, secure: true, path: "/account" }],
  });
  expect(dropped).toMatchObject({ code: "value_rejected", skipped: [{ name: "__Host-id" }] });
  expect(await names()).toEqual([]);
});

test("importCookies reads a cookies.txt as Windows saves it, and a bad file changes nothing", async () => {
  await visitor();
  const lines = [
    "# Netscape HTTP Cookie File",
    "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tid\teve",
    "127.0.0.1\tFALSE\t/\tFALSE\t9\told\t1",
  ];
  expect(await ok("importCookies", { path: await fileWith(`\ufeff${lines.join("\r\n")}`) })).toMatchObject({
    format: "netscape",
    imported: 1,
    skipped: [{ name: "old" }],
  });
  const broken = await fileWith("127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tmal\n127.0.0.1\tFALSE");
  expect(await send("importCookies", { path: broken })).toMatchObject({
    code: "bad_file",
    error: expect.stringContaining("line 2"),
  });
  expect(await send("loadState", { path: await fileWith('{"cookies": [') })).toMatchObject({
    code: "bad_file",
  });
  expect(await send("loadState", { name: "never-saved" })).toMatchObject({ code: "not_found" });
  expect(await send("saveState", { name: "../outside" })).toMatchObject({ code: "bad_request" });
  expect(await visitor()).toEqual(["id=eve", null]);
  expect(await value("document.cookie")).toBe("");
});

test("storage reads and writes the page's own, and clearState leaves nothing", async () => {
  await logIn("ann");
  await ok("storage", { action: "set", area: "session", key: "__proto__", value: "'\n" });
  expect(await value("sessionStorage.getItem('__proto__')")).toBe("'\n");
  expect(await ok("storage", { key: "user" })).toEqual({
    origin: site.origin,
    localStorage: { user: "ann" },
    sessionStorage: {},
  });
  await ok("storage", { action: "set", area: "session", key: "second", value: "2" });
  expect(Object.keys((await ok("storage", { limit: 1 })).sessionStorage)).toHaveLength(1);
  expect(await send("storage", { action: "set", key: "big", value: "x".repeat(6_000_000) })).toMatchObject({
    code: "value_rejected",
  });
  await value(
    "new Promise((done) => { indexedDB.open('tokens').onsuccess = (event) => done(event.target.result.close()) })",
  );

  expect(await ok("clearState")).toMatchObject({ cookies: 2 });
  expect(await visitor()).toEqual(stranger);
  expect(await value("indexedDB.databases().then((all) => all.length + sessionStorage.length)")).toBe(0);
});

test("goto from another site is as from an address bar: strict cookies go, and no referrer does", async () => {
  const url = site.route("/headers", ({ headers }, response) =>
    response.end(`${headers.cookie} ${headers.referer}`),
  );
  const arrive = async () => {
    await ok("goto", { url: site.crossSite(site.page("Elsewhere")) });
    return (await ok("goto", { url })).outline;
  };
  await ok("deleteCookies");
  expect(await arrive()).toContain("undefined undefined");
  await ok("setCookies", { cookies: [{ name: "strict", value: "1", url: site.origin, sameSite: "Strict" }] });
  expect(await arrive()).toContain("strict=1 undefined");
  expect((await ok("goBack")).outline).toContain("Elsewhere");

  await value(`document.body.innerHTML = '<a href="${site.page("Linked", { path: "/" })}">Over</a>'`);
  await ok("click", { name: "Over" });
  expect((await ok("getCookies", { url: site.origin })).cookies).toMatchObject([{ name: "strict" }]);
});
