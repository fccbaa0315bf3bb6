import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import getPort from "get-port";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startAtl, type TestAtl } from "../support/atl.ts";
import { startSite, type TestSite } from "../support/site.ts";

/** It ends when its stdin does. */
const oneWebView = `
  Object.assign(imports.gi.versions, { Gtk: "3.0", WebKit2: "4.1" });
  const { GLib, Gtk, WebKit2 } = imports.gi;
  Gtk.init(null);
  const settings = new WebKit2.Settings({ enable_developer_extras: true, hardware_acceleration_policy: 2 });
  const view = new WebKit2.WebView({ settings, web_context: WebKit2.WebContext.new_ephemeral() });
  new Gtk.Window({ child: view, default_width: 393, default_height: 852 }).show_all();
  view.load_uri("about:blank");
  GLib.io_add_watch(GLib.IOChannel.unix_new(0), 0, GLib.IOCondition.HUP, () => Gtk.main_quit());
  Gtk.main();`;

let webkit: ChildProcess;
let proxy: TestSite;
let atl: TestAtl;
let listing: object[];

/** ios-webkit-debug-proxy is its listing, served here, and a WebSocket for each page, served by WebKit itself. */
beforeAll(async () => {
  const address = `127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
  const env = {
    WEBKIT_INSPECTOR_HTTP_SERVER: address,
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    NO_AT_BRIDGE: "1",
  };
  webkit = spawn("xvfb-run", ["-a", "gjs", "-c", oneWebView], {
    env: { ...process.env, ...env },
    stdio: ["pipe", "ignore", "ignore"],
  });
  proxy = await startSite();
  proxy.route("/json", (_request, response) => response.end(JSON.stringify(listing)));
  atl = await startAtl({ args: ["--inspector-url", proxy.origin] });
  const index = async () => (await fetch(`http://${address}/`)).text();
  await vi.waitFor(async () => expect(await index()).toContain("/socket/"), { timeout: 60_000 });
  const [path] = /\/socket\/\d+\/\d+\/WebPage/.exec(await index())!;
  listing = [{ title: "", url: "about:blank", webSocketDebuggerUrl: `ws://${address}${path}` }];
});

afterAll(async () => {
  const exited = once(webkit, "exit");
  webkit.stdin!.destroy();
  await Promise.all([exited, atl?.stop(), proxy?.stop()]);
});

test("the proxy's list of devices is refused, with the ports to use", async () => {
  const pages = listing;
  listing = [{ deviceName: "iPhone", url: "localhost:9322" }];
  expect(await atl.browser.send("observe")).toMatchObject({
    code: "no_device",
    error: expect.stringContaining("iPhone at localhost:9322"),
    hint: expect.stringContaining("default ports"),
  });
  listing = pages;
});

test("with only a proxy, a page is read and worked by page events, and what needs the runner is unsupported", async () => {
  const url = proxy.page(`<input aria-label="Name">
    <button onclick="this.outerHTML = 'Hello ' + document.querySelector('input').value">Greet</button>`);
  expect((await atl.browser.ok("goto", { url })).outline).toContain("button Greet");
  await atl.browser.ok("fill", { name: "Name", value: "Ada" });
  expect(await atl.browser.ok("click", { name: "Greet" })).toMatchObject({
    input: "dom",
    changes: expect.stringContaining("Hello Ada"),
  });
  expect(await atl.browser.send("openTab")).toMatchObject({ code: "unsupported" });
  expect(await atl.browser.send("createSession", { name: "other" })).toMatchObject({ code: "unsupported" });
});

test("a dialog, which only the runner could see, is not reported as absent", async () => {
  await atl.browser.send("evaluate", { script: "alert('Blocked')", timeout: 2 });
  expect(await atl.browser.send("dialog")).toMatchObject({ code: "unsupported" });
});

test("a proxy that stops answering is reported", async () => {
  proxy.route("/json", (request) => request.destroy());
  expect(await atl.browser.send("listTabs")).toMatchObject({
    code: expect.stringMatching(/no_device|device_lost/),
    error: expect.stringMatching(/answer/),
  });
});
