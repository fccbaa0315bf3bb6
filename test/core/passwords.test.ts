import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { watchEvents } from "../support/events.ts";
import { briefly } from "../support/outline.ts";

const web = useBrowser();

const echoing = `<label>Secret <input type="password" oninput="echo.textContent = 'Use ' + this.value"></label>
  <button id="echo">Use</button> <a href="/reset">Forgot password?</a>`;

test("a password that the page repeats is hidden in everything that shows the screen", async () => {
  await web.open(echoing);
  const replies = [
    await web.send("fill", { name: "Secret", value: "tr0ub4dor&3" }),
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
    expect(text).not.toContain("tr0ub4dor");
  }
  expect(await web.value("echo.textContent")).toBe("Use tr0ub4dor&3");
});

test("an ordinary word stays on the screen when it is also the password", async () => {
  await web.open(echoing);
  await web.ok("fill", { name: "Secret", value: "password" });
  expect((await web.ok("observe")).outline).toContain("Forgot password?");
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
