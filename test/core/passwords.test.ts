import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";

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
    await web.send("click", { name: "Used", timeout: 0.2 }),
    await web.send("expect", { selector: "#echo", text: "other", timeout: 0.2 }),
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
