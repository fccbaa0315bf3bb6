import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serveShop } from "../interfaces/shop.ts";
import { createPhone, instant, startWda, type TestWda } from "../stand-ins/wda/index.ts";
import { startAtl, type TestAtl } from "../support/atl.ts";
import { startSite, type TestSite } from "../support/site.ts";
import { flow, meetingPoint, workspace } from "./workspace.ts";

const password = "c0rrect h&rse";
const phone = createPhone(instant);
let atl: TestAtl;
let site: TestSite;
let wda: TestWda;

beforeAll(async () => {
  [site, wda] = await Promise.all([startSite(), startWda(phone)]);
  serveShop(site);
  atl = await startAtl({ args: ["--backend", "webkit", "--wda-url", wda.url] });
});
afterAll(() => Promise.all([atl?.stop(), site?.stop(), wda?.stop()]));

const project = (files: Record<string, string>) =>
  workspace(files, { ...atl.env, ATL_VAR_SITE: site.origin });
const sessions = async () => (await atl.browser.ok("listSessions")).sessions.map(({ name }: any) => name);

test("a recording names its targets and replays; a broken page gives a report with no password", async () => {
  const posted: string[] = [];
  const form = (button: string) => `<title>Join</title><form method="post" action="/joined">
    <label>Email <input name="email"></label> <label>Password <input name="password" type="password"></label>
    <ul><li>Tea <input type="checkbox" name="tea" aria-label="Add"><li>Milk <input type="checkbox" name="milk" aria-label="Add"></ul>
    ${button}</form>`;
  const url = site.page(form("<button>Join</button>"), { path: "/join" });
  site.route("/joined", (request, response) => {
    void text(request).then((body) => {
      posted.push(body);
      response.writeHead(303, { location: "/account" }).end();
    });
  });
  const space = await project({});
  await atl.browser.ok("goto", { url });
  const { yaml, output, code } = await space.record(async () => {
    const { elements } = await atl.browser.ok("snapshot", { interactiveOnly: true });
    const [email, secret, , milk, join] = elements.map(({ ref }: any) => ref);
    await atl.browser.ok("fillRef", { ref: email, text: "a@b.test" });
    await atl.browser.ok("fill", { ref: secret, value: password });
    await atl.browser.send("click", { name: "No such thing", timeout: 0.05 });
    await atl.browser.ok("check", { ref: milk });
    await atl.browser.ok("tapRef", { ref: join });
    await atl.browser.ok("expect", { text: "Welcome back" });
  });
  expect(code).toBe(0);
  expect(yaml).toBe(`version: 1
name: recorded
secrets: [ password ]
steps:
  - goto: { url: ${url} }
  - fill: { role: textbox, name: Email, value: a@b.test }
  - fill: { role: textbox, name: Password, value: "\${password}" }
  - check: { role: checkbox, name: Add, row: Milk }
  - click: { role: button, name: Join }
  - expect: { text: Welcome back }
`);
  const secret = { ATL_VAR_PASSWORD: password };
  expect(await space.atl(["run", "recorded.yaml"], secret)).toMatchObject({ code: 0 });
  expect(posted).toEqual(Array(2).fill("email=a%40b.test&password=c0rrect+h%26rse&milk=on"));

  const logs = `<script>oninput = ({ target }) => target.type == "password" && console.error("<b>Saw</b>", target.value)</script>`;
  site.page(form(`<button>Enrol</button>${logs}`), { path: "/join" });
  await space.write("recorded.yaml", yaml.replace("name: Join", "name: Join, timeout: 1.5"));
  const broken = await space.atl(["run", "recorded.yaml", "--verbose"], secret);
  expect(broken.code).toBe(1);
  expect(broken.output).toMatch(/recorded.yaml:9: click .*\n.*not_found: .*"Join"/);
  const [failed] = await space.cases();
  expect(failed).toMatchObject({ name: "recorded", tags: ["failure"] });
  expect(failed!.text).toMatch(/Outline:[^]*button Enrol[^]*Console:[^]*<b>Saw<\/b> \[hidden\]/);
  const html = await space.read("atl-report/report.html");
  expect(html).toMatch(/button Enrol[^]*Saw[^]*src="data:image\/jpeg;base64,\/9j\//);
  expect(html).not.toContain("<b>Saw");
  expect([output, broken.output, failed!.text, html].join()).not.toContain("c0rrect");
});

test("a password that the page shows is in no recording, outline or screenshot", async () => {
  const url = site.page(`<label>Password <input></label>`);
  const space = await project({});
  const { yaml, output } = await space.record(async () => {
    await atl.browser.ok("goto", { url });
    await atl.browser.ok("fill", { name: "Password", value: "sh0wn-plainly" });
  });
  await space.write("recorded.yaml", `${yaml}  - expect: { text: Gone, timeout: 0.1 }\n`);
  const run = await space.atl(["run", "recorded.yaml", "--var", "password=sh0wn-plainly"]);
  const html = await space.read("atl-report/report.html");
  expect(html).toContain("Password = [hidden]");
  expect(html).not.toContain("<img");
  expect([yaml, output, run.output, html, await space.read("atl-report/junit.xml")].join()).not.toContain(
    "sh0wn",
  );
});

test("what a flow types into a secure field is a secret, whatever the field is called", async () => {
  const url = site.page(
    `<label>Kennwort <input type="password" oninput="said.textContent = 'Got ' + value"></label><p id="said">`,
  );
  const space = await project({
    "a.yaml": flow(
      `goto: ${url}`,
      "fill: [Kennwort, geheim]",
      "expect: { name: Got, text: No, timeout: 1.5 }",
    ),
  });
  const { output } = await space.atl(["run", "a.yaml"]);
  expect(output).toContain("Got [hidden]");
  expect(output + (await space.read("atl-report/report.html"))).not.toContain("geheim");
});

test("a recording of an app replays from the app's start", async () => {
  const space = await project({});
  await atl.native.ok("openApp", { bundleId: "test.atl.signup" });
  const { yaml } = await space.record(async () => {
    await atl.native.ok("find", { text: "Email", action: "fill", value: "a@b.test" });
    await atl.native.ok("fill", { name: "Password", value: password, submit: true });
  });
  expect(yaml).toContain(
    "- openApp: { bundleId: test.atl.signup }\n  - fill: { role: textField, name: Email,",
  );
  expect(await space.atl(["run", "recorded.yaml"], { ATL_VAR_PASSWORD: "an0ther" })).toMatchObject({
    code: 0,
  });
  expect(phone.signUp.account).toMatchObject({ email: "a@b.test", password: "an0ther" });
});

test("one flow uses an app, a mailbox, a saved result, an include and the web", async () => {
  let polls = 0;
  site.route("/mail", (_request, response) => {
    const mail =
      polls++ === 0 ? [] : [{ body: `Hello ${phone.signUp.account?.email}, your code is 004217.` }];
    response.end(JSON.stringify(mail));
  });
  site.page(`<label>Code <input oninput="said.textContent = 'Got ' + value"></label><p id="said">`, {
    path: "/code",
  });
  const space = await project({
    "_sign-up.yaml": flow(
      "openApp: test.atl.signup",
      "fill: [Email, '${email}']",
      "click: I accept the terms",
      "click: Create account",
    ),
    "main.yaml": flow(
      "{ include: _sign-up.yaml, with: { email: z@b.test } }",
      "expect: { text: z@b.test is not confirmed yet }",
      "http: { url: '${site}/mail', until: z@b.test }\n    save: { code: { from: json.0.body, match: '\\d{6}' } }",
      "goto: ${site}/code",
      "{ click: { name: Accept cookies, timeout: 1.5 }, optional: true }",
      "fill: [Code, '${code}']",
      "expect: { text: Got 004217 }",
    ),
  });
  expect(await space.atl(["run", "."])).toEqual({
    code: 0,
    output: expect.stringContaining("[1/1] passed main"),
  });
});

test("an HTTP step sends JSON and its URL's login, and a wrong status fails with the body", async () => {
  let received: unknown;
  const url = site.route("/api", (request, response) => {
    void text(request).then((body) => {
      received = [request.method, atob(request.headers.authorization!.slice(6)), JSON.parse(body)];
      response.writeHead(409).end("Taken");
    });
  });
  const step = `http: { url: "${url.replace("//", "//ci:p%40ss%@")}", json: { n: 2, zip: 007, on: true }, status: 201 }`;
  const { output } = await (await project({ "a.yaml": flow(step) })).atl(["run", "."]);
  expect(received).toEqual(["POST", "ci:p@ss%", { n: 2, zip: "007", on: true }]);
  expect(output).toMatch(/ci:\[hidden\]@.*\n.*Expected status 201, but got 409: Taken/);
});

test("each flow starts clean, and the caller's own session is left alone", async () => {
  const seen: unknown[] = [];
  site.route("/mark", (request, response) => {
    seen.push(request.headers.cookie);
    response.writeHead(200, { "set-cookie": "mark=1", "content-type": "text/html" });
    response.end(
      `<script>document.write("Visit " + (localStorage.n = Number(localStorage.n ?? 0) + 1))</script>`,
    );
  });
  await atl.browser.ok("goto", { url: `${site.origin}/mark` });
  const visit = flow(
    "goto: ${site}/mark",
    "expect: { text: Visit 1 }",
    "mock: { pattern: '**/mark', body: Mocked }",
  );
  const space = await project({ "a.yaml": visit, "b.yaml": visit });
  expect(await space.atl(["run", "."])).toMatchObject({ code: 0 });
  expect((await atl.browser.ok("reload")).outline).toContain("Visit 2");
  expect(seen).toEqual([undefined, undefined, undefined, "mark=1"]);
  expect(await sessions()).toEqual(["default"]);
});

test("--retries tells a flaky flow from a failing one", async () => {
  let calls = 0;
  site.route("/second-time", (_request, response) => void response.writeHead(calls++ ? 200 : 503).end());
  const space = await project({
    "flaky.yaml": flow("http: ${site}/second-time"),
    "gone.yaml": flow("http: ${site}/gone"),
  });
  const { code, output } = await space.atl(["run", ".", "--retries", "1"]);
  expect([code, output]).toEqual([1, expect.stringContaining("1 failed, 1 flaky")]);
  expect((await space.cases()).map(({ tags }) => tags)).toEqual([
    ["flakyFailure", "stackTrace"],
    ["failure", "rerunFailure", "stackTrace"],
  ]);
});

test("mistakes in any flow stop the run before its first step, and remove the last run's report", async () => {
  let called = false;
  site.route("/first", (_request, response) => void response.end(String((called = true))));
  const space = await project({
    "a.yaml": flow("http: ${site}/first"),
    "b.yaml": flow("clik: A", "reload", "fill: B"),
    "atl-report/junit.xml": "<old/>",
  });
  const { code, output } = await space.atl(["run", "."]);
  expect(output).toMatch(/2 mistakes.\nb.yaml:3: .*\nb.yaml:5: /);
  expect([code, called, existsSync(join(space.folder, "atl-report/junit.xml"))]).toEqual([1, false, false]);
});

test("workers overlap, and so do shards on ATLs of their own with one home", async () => {
  const meet = flow(`goto: ${meetingPoint(site, 3)}`, "expect: { text: Met }");
  const space = await project({ "a.yaml": meet, "b.yaml": meet, "c.yaml": meet });
  const runs = await Promise.all([
    space.atl(["run", ".", "--backend", "webkit", "--shard", "1/2", "--out", "one", "--workers", "2"]),
    space.atl(["run", ".", "--backend", "webkit", "--shard", "2/2", "--out", "two"]),
  ]);
  expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(await space.cases("one")).toMatchObject([{ name: "a" }, { name: "c" }]);
  expect(await space.cases("two")).toMatchObject([{ name: "b" }]);
});

test("Ctrl-C frees the device, and reports what did not finish", async () => {
  const stuck = flow("goto: ${site}/", "waitFor: Never");
  const space = await project({ "a.yaml": stuck, "b.yaml": stuck });
  const run = space.start(["run", ".", "--verbose"]);
  await run.printed(/a: goto/);
  run.child.kill("SIGINT");
  expect(await run.done).toEqual({ code: 130, output: expect.stringContaining("2 skipped") });
  expect(await space.cases()).toMatchObject([{ tags: ["skipped"] }, { tags: ["skipped"] }]);
  expect(await sessions()).toEqual(["default"]);
});

test("the GitHub Action's inputs stay text", async () => {
  let received = "";
  site.route(
    "/echo",
    (request, response) => void text(request).then((body) => response.end((received = body))),
  );
  const odd = `$(touch made) "q" 'r' * \\n; a=b`;
  const space = await project({
    "-my $(flows)/a.yaml": flow("http: { url: '${site}/echo', body: '${one}|${two}' }"),
  });
  const script = fileURLToPath(new URL("../../scripts/action.sh", import.meta.url));
  const inputs = {
    INPUT_FLOWS: "-my $(flows)\n\n",
    INPUT_VARS: `one=${odd}\r\n  two=2\n`,
    INPUT_OUT: "my out",
    INPUT_SHARD: "1/1",
  };
  expect(await space.launch("bash", [script], inputs).done).toMatchObject({ code: 0 });
  expect(received).toBe(`${odd}|2`);
  expect(await space.cases("my out")).toMatchObject([{ name: "a", tags: [] }]);
});
