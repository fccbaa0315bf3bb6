import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { instant } from "../stand-ins/wda/index.ts";
import { useBrowser } from "../support/browser.ts";
import { watchEvents } from "../support/events.ts";
import { startNative } from "../support/native.ts";
import { briefly } from "../support/outline.ts";

const web = useBrowser();

const echoing = `<label>Secret <input type="password" oninput="echo.textContent = 'Use ' + this.value"></label>
  <button id="echo">Use</button> <a href="/reset">Forgot password?</a>`;

test.each(["tr0ub4dor&3", "sunshine"])("%s is hidden in everything that shows its echo", async (password) => {
  await web.open(echoing);
  const replies = [
    await web.send("fill", { name: "Secret", value: password }),
    await web.send("observe"),
    await web.send("snapshot"),
    await web.send("markElements"),
    await web.send("content"),
    await web.send("inspect", { selector: "#echo" }),
    await web.send("click", { name: "Used", ...briefly }),
    await web.send("expect", { selector: "#echo", text: "other", ...briefly }),
  ].map((reply) => JSON.stringify(reply));
  const input = Buffer.from((await web.ok("captureForVision")).pdf, "base64");
  for (const text of [...replies, execFileSync("pdftotext", ["-", "-"], { input, encoding: "utf8" })]) {
    expect(text).toContain("[hidden]");
    expect(text).not.toContain(password.slice(0, 9));
  }
  expect(await web.value("echo.textContent")).toBe(`Use ${password}`);
});

test("an ordinary word that the page had already stays on it", async () => {
  await web.open(echoing);
  await web.ok("fill", { name: "Secret", value: "password" });
  expect((await web.ok("observe")).outline).toContain("Forgot password?");
});

test("an ordinary word is hidden on its page and on the answer, and garbles no other", async () => {
  const events = await watchEvents(web.atl.browser.url);
  const prose = "A walrus, two walruses and walrus.test";
  const answer = web.site.page(`<title>No walrus</title><p>${prose}`);
  await web.open(`<form method="post" action="${answer}">${echoing}</form>`);
  // The second finds the echo of the first on the page.
  await web.ok("paste", { name: "Secret", text: "walrus" });
  await web.ok("fill", { name: "Secret", value: "walrus" });
  expect((await web.ok("click", { selector: "#echo" })).changes).toMatch(
    /^No \[hidden\] .*\nA \[hidden\], two walruses and walrus\.test$/,
  );
  await events.next(({ method }) => method === "click");
  events.close();
  expect(JSON.stringify([events.seen, await web.ok("listTabs")])).not.toContain("walrus");

  const { tabId } = await web.ok("openTab", { url: answer });
  expect((await web.ok("observe", { tabId })).outline).toContain(prose);
  await web.ok("closeTab", { tabId });
  expect((await web.open(prose)).outline).toContain(prose);
});

test("a PIN is hidden when an app repeats it", async () => {
  const { atl, phone, ...app } = await startNative({ timing: instant });
  onTestFinished(() => app.stop());
  await atl.native.ok("openApp", { bundleId: phone.signUp.bundleId });
  await atl.native.ok("fill", { name: "Password", value: "4821" });
  phone.signUp.form.email.text = "Not 4821";
  expect((await atl.native.ok("observe")).outline).toContain("Email = Not [hidden]");
});

test("letters that are no word are hidden on every later page", async () => {
  await web.open(echoing);
  await web.ok("fill", { name: "Secret", value: "kQzPvw" });
  await web.open("Between");
  expect((await web.open("Was kQzPvw")).outline).toContain("Was [hidden]");
});

test("a password is hidden in a plain field that the page copies it to", async () => {
  await web.open(`<label>Secret <input type="password" oninput="copy.value = this.value"></label>
    <label>Copy <input id="copy" maxlength="10"></label>`);
  await web.ok("fill", { name: "Secret", value: "m1rr0red" });
  expect([
    await web.ok("inspect", { name: "Copy" }),
    await web.ok("type", { name: "Copy", text: "!" }),
    await web.send("type", { name: "Copy", text: "too long" }),
  ]).toMatchObject([{ value: "[hidden]" }, { value: "[hidden]!" }, { value: "[hidden]!t" }]);
});

test("a password is hidden when a page reveals it, puts it in a title or an alert, or sends it in a URL", async () => {
  const events = await watchEvents(web.atl.browser.url);
  const action = web.site.page("<script>document.title = location.search</script><h1>Welcome</h1>");
  await web.open(`<form action="${action}"><label>Secret <input id="secret" name="p" type="password"
    oninput="this.setAttribute('value', document.title = this.value); console.log(this.value)"></label>
    <button type="button" onclick="secret.type = 'text'">Show</button> <button>Sign in</button></form>`);
  const looks = ["observe", "snapshot", "markElements", "captureLight", "getDOMSnapshot", "content"];
  const places = ["getURL", "getTitle", "listTabs", "context", "console", "network", "har"];
  const said: Record<string, unknown> = {};
  async function hear(after: string, method: string, params = {}) {
    said[`${method} after ${after}`] = await web.ok(method, params);
  }
  const steps = {
    fill: { name: "Secret", value: "c0rrect h0rse" },
    doubleClick: { name: "Show" },
    click: { name: "Sign in" },
  };
  for (const [step, params] of Object.entries(steps)) {
    await hear(step, step, params);
    for (const method of [...looks, ...places]) await hear(step, method);
    if (step !== "click") await hear(step, "inspect", { selector: "#secret" });
  }
  await hear("an alert", "evaluate", { script: "alert(location.search)" }).catch(
    (error) => (said.alert = error.message),
  );
  await hear("an alert", "dialog", { action: "accept" });
  await web.ok("tasks");
  await events.next(({ method }) => method === "tasks");
  events.close();
  const everything = Object.entries({ ...said, events: events.seen, log: web.atl.output() });
  expect(everything.filter(([, data]) => JSON.stringify(data).includes("h0rse"))).toEqual([]);
});
