import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile, readlink } from "node:fs/promises";
import { createServer } from "node:https";
import { connect, type AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { memoryCap } from "../support/atl.ts";
import { useBrowser } from "../support/browser.ts";
import { environmentOf, processTree } from "./processes.ts";

const browser = useBrowser({ env: memoryCap });
const { ok, send, open, value } = browser;

const pidOf = (name: string) =>
  processTree(browser.atl.child.pid!).find((process) => process.name === name)!.pid;

const counter = `<button onclick="clicks.push(event.detail)">Count</button><script>clicks = []</script>`;

describe("the browser", () => {
  test("is WebKit at an iPhone's size, with the focus and a real language", async () => {
    await open('<div style="height:5000px">Tall</div>');
    const status = await (await fetch(`${browser.atl.browser.url}/status`)).json();
    expect(status).toMatchObject({
      backend: "webkit",
      ready: true,
      device: expect.stringContaining("WebKitGTK"),
    });
    const facts =
      "[document.documentElement.clientWidth, innerHeight, document.hasFocus(), navigator.language]";
    expect(await value(facts)).toEqual([393, 852, true, "en-US"]);
    expect(await value("navigator.userAgent")).toContain("iPhone");
  });

  test("sandboxes its pages wherever bubblewrap can run, and says so where it cannot", async () => {
    await open("<p>Boxed");
    const canSandbox =
      spawnSync("bwrap", "--unshare-all --ro-bind / / --proc /proc true".split(" ")).status === 0;
    const [page, own] = await Promise.all(
      [pidOf("WebKitWebProcess"), "self"].map((pid) => readlink(`/proc/${pid}/ns/net`)),
    );
    expect(page !== own).toBe(canSandbox);
    expect(browser.atl.output().includes("sandbox is off")).toBe(!canSandbox);
  });

  test("finds new tabs after a page has started a service worker", async () => {
    const worker = browser.site.route("/worker.js", (_request, response) => {
      response.writeHead(200, { "content-type": "text/javascript" }).end("");
    });
    await open("<p>App");
    await value(
      `navigator.serviceWorker.register("${worker}").then(() => navigator.serviceWorker.ready).then(() => 0)`,
    );
    expect((await ok("openTab", { url: browser.site.page("<p>Second") })).outline).toContain("Second");
    await ok("closeTab");
  });

  test("has a display that wants its cookie", async () => {
    const display = environmentOf(pidOf("WebKitNetworkProcess")).DISPLAY!;
    const socket = connect(`/tmp/.X11-unix/X${display.slice(1)}`);
    socket.write(Buffer.from([0x6c, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    expect(await text(socket)).toContain("Authorization required");
  });

  test("takes no second caller on its inspector's port", async () => {
    await open("<p>Curious");
    const [host, port] = environmentOf(pidOf("gjs")).WEBKIT_INSPECTOR_SERVER!.split(":");
    await expect(once(connect(Number(port), host!), "connect")).rejects.toMatchObject({
      code: "ECONNREFUSED",
    });
  });
});

describe("a page that cannot be shown", () => {
  test("for its certificate says so, also on another site", async () => {
    const request = "req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout - -out -";
    const pem = spawnSync("openssl", request.split(" ")).stdout;
    const server = createServer({ key: pem, cert: pem }, (_request, response) => response.end("Untrusted"));
    await once(server.listen(0, "127.0.0.1"), "listening");
    await open("<p>Before");
    const reply = await send("goto", { url: `https://localhost:${(server.address() as AddressInfo).port}/` });
    server.close();
    expect(reply).toMatchObject({ code: "navigation_failed", error: expect.stringMatching(/certificate/i) });
  });

  test("without a password gives its 401, and opens with one in the URL", async () => {
    const url = browser.site.route("/basic", ({ headers }, response) => {
      const status = headers.authorization === `Basic ${btoa("ann:hunter22")}` ? 200 : 401;
      response
        .writeHead(status, { "content-type": "text/html", "www-authenticate": "Basic realm=x" })
        .end("<p>");
    });
    expect((await ok("goto", { url })).status).toBe(401);
    expect((await ok("goto", { url: url.replace("//", "//ann:hunter22@") })).status).toBe(200);
  });
});

describe("input", () => {
  test("no native popup eats the click that follows it", async () => {
    const controls = ["date", "datetime-local", "color", "file"].map((type) => `<input type="${type}">`);
    await open(`${controls.join("")}<select><option>A<option>B</select><p>Words</p>${counter}`);
    const selectors = ["[type=date]", "[type=datetime-local]", "[type=color]", "[type=file]", "select"];
    for (const selector of selectors) {
      const { x, y, width, height } = await value(
        `document.querySelector("${selector}").getBoundingClientRect().toJSON()`,
      );
      await ok("tap", { x: x + width / 2, y: y + height / 2 });
      await ok("click", { name: "Count" });
    }
    await ok("click", { name: "Words", button: "right" });
    await ok("click", { name: "Count" });
    expect(await value("clicks")).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test("a tooltip covers nothing", async () => {
    await open(`<style>body { margin: 0 } p { margin: 0; height: 20px } button { width: 100%; height: 80px }</style>
      <p title="${"A long explanation. ".repeat(9)}">Help</p>${counter}`);
    await ok("hover", { name: "Help" });
    // The wait is the stimulus: GTK shows a tooltip once the pointer has rested for 500 ms, and none must come.
    await value("new Promise((resolve) => setTimeout(resolve, 800))");
    await ok("click", { name: "Count" });
    expect(await value("clicks")).toEqual([1]);
  });

  test("two tabs that are driven at once each get only their own clicks and keys", async () => {
    const url = browser.site.page(`<input aria-label="Field" onblur="blurs++"><script>blurs = 0</script>`);
    const words = ["left Я😀", "RIGHT é中"];
    const tabs = await Promise.all(words.map(() => ok("openTab", { url, focus: false })));
    await Promise.all(
      tabs.map(async ({ tabId }, index) => {
        await ok("click", { name: "Field", tabId });
        for (const key of words[index]!)
          await ok("press", { key: key === " " ? "Space" : key, tabId, changes: false });
        const script = "[document.querySelector('input').value, blurs, document.hasFocus()]";
        expect((await ok("evaluate", { script, tabId })).value).toEqual([words[index], 0, true]);
        await ok("closeTab", { tabId });
      }),
    );
  });
});

describe("downloads", () => {
  const file = (path: string, disposition: string) =>
    browser.site.route(path, (_request, response) => {
      response
        .writeHead(200, { "content-type": "text/plain", "content-disposition": disposition })
        .end("a,b");
    });

  test("goto saves one, gives its path, and leaves the page and earlier files alone", async () => {
    const page = await open("<p>Reports");
    const url = browser.site.crossSite(file("/report", 'attachment; filename="report.csv"'));
    const folder = join(browser.atl.home, "downloads");
    expect(await ok("goto", { url })).toMatchObject({ url: page.url, download: join(folder, "report.csv") });
    const { download } = await ok("goto", { url });
    expect(download).toBe(join(folder, "report-2.csv"));
    expect(await readFile(download, "utf8")).toBe("a,b");
  });

  test("a click reports the path in changes, and the page's name for it cannot leave the folder", async () => {
    const escaping = file("/escape", 'attachment; filename="../../.profile"');
    await open(`<a href="${escaping}">Served</a> <a target="_blank" href="${escaping}">Aside</a>
      <a id="made" download="../made.txt">Made</a> <button onclick="made.cloneNode().click()">Export</button>
      <p><template shadowrootmode="open"><a href="data:text/csv,a,b" download="inner.csv">Inner</a></template></p>
      <script>made.href = URL.createObjectURL(new Blob(["a,b"]))</script>`);
    for (const name of ["Served", "Made", "Aside", "Export", "Inner"]) {
      const { changes } = await ok("click", { name });
      expect(changes, name).toMatch(/^! Downloaded \S+$/);
      const path = changes.split(" ").at(-1);
      expect(dirname(path)).toBe(join(browser.atl.home, "downloads"));
      expect(await readFile(path, "utf8")).toBe("a,b");
    }
    expect((await ok("listTabs")).tabs).toHaveLength(1);
  });

  test("one that breaks off is a failure", async () => {
    const url = browser.site.route("/broken.zip", (_request, response) => {
      response.writeHead(200, { "content-type": "application/zip", "content-length": 1e6 });
      response.write(Buffer.alloc(1e5), () => response.destroy());
    });
    expect(await send("goto", { url })).toMatchObject({ code: "navigation_failed" });
  });
});

test("sessions past the limit are refused", async () => {
  const names = Array.from({ length: 16 }, (_, index) => `s${index}`);
  const replies = await Promise.all(names.map((name) => send("createSession", { name, ephemeral: true })));
  expect(replies.filter(({ success }) => !success)).toMatchObject([{ code: "limit_reached" }]);
});
