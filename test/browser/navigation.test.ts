import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { describe, expect, test } from "vitest";
import { backend, useBrowser } from "../support/browser.ts";
import { watchEvents } from "../support/events.ts";

const browser = useBrowser();
const { ok, send, open, value } = browser;

const titled = (title: string, options = {}) =>
  browser.site.page(`<title>${title}</title><h1>${title} page</h1>`, options);

const redirectTo = (location: string) =>
  browser.site.route(`/to-${encodeURIComponent(location)}`, (_request, response) => {
    response.writeHead(302, { location }).end();
  });

/** A server that hangs up on every caller. */
async function rudeServer() {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, server };
}

describe("goto", () => {
  test("gives the URL, title, status and outline", async () => {
    const url = titled("First");
    const result = await ok("goto", { url });
    expect(result).toMatchObject({ url, title: "First", status: 200 });
    expect(result.outline).toContain("# First page");
    expect(await ok("getURL")).toEqual({ url });
    expect(await ok("getTitle")).toEqual({ title: "First" });
  });

  test("takes a URL with no scheme, and leaves the outline out when asked", async () => {
    const url = titled("Bare");
    const result = await ok("goto", { url: url.replace("http://", ""), changes: false });
    expect(result).toEqual({ url, title: "Bare", status: 200 });
  });

  test("follows redirects by the server, a script and a meta tag", async () => {
    const url = browser.site.crossSite(titled("End"));
    const starts = [
      redirectTo(url),
      browser.site.page(`<script>location.replace("${url}")</script>`),
      browser.site.page(`<meta http-equiv="refresh" content="0;url=${url}">`),
    ];
    for (const start of starts) {
      expect(await ok("goto", { url: start }), start).toMatchObject({ url, title: "End", status: 200 });
    }
  });

  test("shows an error page, with its status", async () => {
    const result = await open("<h1>Out of stock</h1>", { status: 503 });
    expect(result.status).toBe(503);
    expect(result.outline).toContain("Out of stock");
  });

  test("fails when the connection is dropped or refused, and the next one works", async () => {
    const { url, server } = await rudeServer();
    expect(await send("goto", { url })).toMatchObject({ code: "navigation_failed" });
    await once(server.close(), "close");
    for (const target of [url, redirectTo(url)]) {
      const reply = await send("goto", { url: target });
      expect(reply.code).toBe("navigation_failed");
      expect(reply.error).toContain(url);
    }
    expect(await ok("goto", { url: titled("After") })).toEqual(
      expect.not.objectContaining({ notes: expect.anything() }),
    );
  });

  test("fails for a redirect loop, an empty answer, an unknown scheme and a port that WebKit refuses", async () => {
    const loop = browser.site.route("/loop", (_request, response) => {
      response.writeHead(302, { location: "/loop" }).end();
    });
    const empty = browser.site.page("", { status: 204 });
    for (const url of [loop, empty, "nosuchscheme://thing", "http://127.0.0.1:1/"]) {
      expect(await send("goto", { url }), url).toMatchObject({ code: "navigation_failed" });
    }
  });

  test("refuses file: and javascript: URLs however they are spelt", async () => {
    for (const url of [
      import.meta.url,
      ` FILE${import.meta.url.slice(4)}`,
      "javascript:stop()",
      "Java\tScript:stop()",
    ]) {
      expect(await send("goto", { url }), url).toMatchObject({ code: "forbidden" });
      expect(await send("openTab", { url }), url).toMatchObject({ code: "forbidden" });
    }
  });

  test("moves to a fragment without loading the page again", async () => {
    const { url } = await open('<div style="height:3000px"></div><h2 id="end">The end</h2>');
    await value("window.kept = true");
    const result = await ok("goto", { url: `${url}#end` });
    expect(result.url).toBe(`${url}#end`);
    expect(result.outline).toContain("The end");
    expect(await value("window.kept")).toBe(true);
  });

  test("does not wait for ever on an image or a page that never comes", async () => {
    const never = browser.site.route("/never", () => {});
    const result = await ok("goto", { url: browser.site.page(`<p>Here<img src="${never}">`) });
    expect(result.outline).toContain("Here");
    expect(result.notes).toEqual(["The page is still loading."]);
    expect(await send("goto", { url: `${never}?page`, timeout: 0.5 })).toMatchObject({ code: "timeout" });
    expect(await value("document.body.innerText")).toBe("Here");
    expect(await ok("goto", { url: titled("Next") })).toMatchObject({ title: "Next" });
  });

  test("returns from a page that keeps reloading, and can leave it", async () => {
    await open("<h1>Again</h1><script>onload = () => location.reload()</script>");
    expect(await ok("goto", { url: titled("Calm") })).toMatchObject({ title: "Calm" });
  });

  test("keeps a password in the URL out of the reply", async () => {
    const reply = await send("goto", { url: titled("Private").replace("//", "//ann:hunter22@") });
    expect(reply.result.title).toBe("Private");
    expect(JSON.stringify([reply, await ok("listTabs")])).not.toContain("hunter22");
  });
});

describe("history", () => {
  test("goes back and forward across sites and process swaps, and the page still takes clicks", async () => {
    const page = (title: string, headers = {}) =>
      browser.site.page(`<title>${title}</title><button onclick="document.title += '!'">Go</button>`, {
        headers,
      });
    const urls = [
      page("One"),
      browser.site.crossSite(page("Two")),
      page("Three", { "cross-origin-opener-policy": "same-origin" }),
    ];
    for (const url of urls) await ok("goto", { url });
    for (const [method, index] of [
      ["goBack", 1],
      ["goBack", 0],
      ["goForward", 1],
      ["goForward", 2],
    ] as const) {
      const { url, title, status, outline } = await ok(method);
      expect({ url, status }).toEqual({ url: urls[index], status: 200 });
      expect(outline).toContain("button Go");
      await ok("click", { name: "Go" });
      expect(await ok("getTitle")).toEqual({ title: `${title}!` });
    }
  });

  test("reads the frames of a page that it went back to", async () => {
    const inner = browser.site.crossSite(browser.site.page("<button>Inside</button>"));
    const { url } = await open(`<iframe src="${inner}"></iframe>`);
    await ok("goto", { url: titled("Away") });
    expect((await ok("goBack")).outline).toContain("button Inside");
    await ok("goto", { url: browser.site.crossSite(titled("Far away")) });
    expect((await ok("goBack")).outline).toContain("button Inside");
    expect((await ok("listTabs")).tabs[0].url).toBe(url);
  });

  test("steps through entries that a script added, and says where the history ends", async () => {
    const { url } = await open("<p>App");
    await value('history.pushState(null, "", "?view=2")');
    expect(await ok("getURL")).toEqual({ url: `${url}?view=2` });
    expect((await ok("goBack")).url).toBe(url);
    expect((await ok("goForward")).url).toBe(`${url}?view=2`);
    expect(await send("goForward")).toMatchObject({ code: "navigation_failed" });
  });

  test("goes back within a frame", async () => {
    const [first, second] = [titled("Inner"), titled("Deeper")];
    await open(`<iframe name="pane" src="${first}"></iframe><a target="pane" href="${second}">Next</a>`);
    await ok("click", { name: "Next" });
    await ok("waitFor", { text: "Deeper page" });
    expect((await ok("goBack")).outline).toContain("Inner page");
  });

  test("reload fetches the page again, and fails if its server has gone", async () => {
    let visits = 0;
    const url = browser.site.route("/visits", (request, response) => {
      if (++visits > 2) request.socket.destroy();
      else response.writeHead(200, { "content-type": "text/html" }).end(`Visit ${visits}`);
    });
    await ok("goto", { url });
    expect((await ok("reload")).outline).toContain("Visit 2");
    expect(await send("reload")).toMatchObject({ code: "navigation_failed" });
  });
});

describe("a navigation that the page starts", () => {
  test("waitForNavigation reports the one that a click led to, once", async () => {
    const url = titled("Linked");
    await open(`<a href="${url}">Next</a>`);
    await ok("click", { name: "Next" });
    expect(await ok("waitForNavigation")).toEqual({ url, title: "Linked", status: 200 });
    expect(await send("waitForNavigation", { timeout: 0.2 })).toMatchObject({
      code: "timeout",
      error: "No navigation finished within 0.2 s.",
    });
  });

  test("waitForNavigation waits for one that has yet to begin", async () => {
    const url = browser.site.crossSite(titled("Later"));
    await open(`<button onclick="setTimeout(() => location = '${url}', 700)">Soon</button>`);
    await ok("click", { name: "Soon" });
    expect(await ok("waitForNavigation")).toMatchObject({ url, title: "Later" });
  });

  test("waitForNavigation sees a router's step, and a fragment", async () => {
    const { url } = await open(`<script>const push = history.pushState.bind(history)</script>
      <button onclick="push(null, '', '?step=2')">Next</button><a href="#end">End</a>`);
    await ok("click", { name: "Next" });
    expect((await ok("waitForNavigation")).url).toBe(`${url}?step=2`);
    await ok("click", { name: "End" });
    expect((await ok("waitForNavigation")).url).toBe(`${url}?step=2#end`);
  });

  test("a link that fails to load is reported in changes", async () => {
    const { url, server } = await rudeServer();
    await open(`<a href="${url}">Broken</a>`);
    expect((await ok("click", { name: "Broken" })).changes).toContain(`Could not load ${url}`);
    server.close();
  });

  test("an alert while loading stops goto, and the page goes on once it is answered", async () => {
    const url = browser.site.page("<script>alert('Welcome')</script><h1>Behind</h1>");
    expect(await send("goto", { url })).toMatchObject({ code: "dialog_open", dialog: { text: "Welcome" } });
    expect((await ok("dialog", { action: "accept" })).changes).toContain("Behind");
  });

  test.runIf(backend === "webkit")("a page that asks before unloading can be stayed on or left", async () => {
    const { url } = await open(
      "<input aria-label=Draft><script>onbeforeunload = (e) => e.preventDefault()</script>",
    );
    await ok("click", { name: "Draft" });
    const next = titled("Left");
    expect(await send("goto", { url: next })).toMatchObject({ dialog: { type: "beforeunload" } });
    await ok("dialog", { action: "dismiss" });
    expect(await ok("getURL")).toEqual({ url });
    await ok("click", { name: "Draft" });
    await send("goto", { url: next });
    expect((await ok("dialog", { action: "accept" })).changes).toContain("Left page");
  });
});

test("navigations and loads are on the event stream", async () => {
  const events = await watchEvents(browser.atl.browser.url);
  const url = titled("Heard");
  await ok("goto", { url });
  const { tabId } = await events.next((event) => event.type === "navigation" && event.url === url);
  expect(await events.next(({ type }) => type === "page-loaded")).toMatchObject({
    tabId,
    url,
    title: "Heard",
  });
  await value('history.pushState(null, "", "?moved")');
  expect(await events.next(({ type }) => type === "navigation")).toMatchObject({ url: `${url}?moved` });
  events.close();
});
