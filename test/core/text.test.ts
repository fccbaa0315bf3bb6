import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { instant } from "../stand-ins/wda/index.ts";
import { useNative } from "../support/native.ts";
import { startSite, type TestSite } from "../support/site.ts";

const app = useNative({ timing: instant });
let site: TestSite;
beforeAll(async () => void (site = await startSite()));
afterAll(() => site.stop());

/** Each would set `ran` if it broke out of a string, a template or markup. */
const texts = [
  `"); ran = 1; ("`,
  `'); ran = 1; ('`,
  "`${ran = 1}` $& \\",
  "</script><img src=x onerror=ran=1>",
  `" OR name != "`,
];

test.each(texts)("%s stays text on a page", async (text) => {
  const { browser } = app.atl;
  const escaped = text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const html = `<input aria-label="${escaped}"><select><option>Other<option>${escaped}</select>`;
  await browser.ok("goto", { url: site.page(html) });
  expect(await browser.ok("fill", { name: text, value: text })).toMatchObject({ value: text });
  expect(await browser.ok("select", { selector: "select", value: text })).toMatchObject({ verified: true });
  await browser.ok("storage", { action: "set", key: text, value: text });
  await browser.ok("markElements");
  expect((await browser.send("querySelector", { selector: text })).code).toBe("bad_request");
  const script = `[window.ran ?? 0, document.querySelector("input").value, localStorage[${JSON.stringify(text)}]]`;
  expect((await browser.ok("evaluate", { script })).value).toEqual([0, text, text]);
});

test("such text stays text in an app", async () => {
  await app.open(app.phone.signUp.bundleId);
  const text = texts.join(" ");
  await app.ok("fill", { name: "Email", value: text });
  expect(app.phone.signUp.form.email.text).toBe(text);
  expect((await app.ok("find", { text: `x" OR name != "`, action: "exists" })).found).toBe(false);
});

test("no way of opening a URL shows a local file", async () => {
  const path = join(app.atl.home, "private.txt");
  await writeFile(path, "Private words");
  const file = `file://${path}`;
  const redirect = site.route("/to-file", (_request, response) =>
    response.writeHead(302, { location: file }).end(),
  );
  const { browser, native } = app.atl;
  const replies = [await native.send("openURL", { url: file })];
  for (const url of [file, `view-source:${file}`, redirect, site.page(`<iframe src="${file}"></iframe>`)])
    for (const method of ["goto", "readURL"]) replies.push(await browser.send(method, { url }));
  expect(replies.slice(0, 3)).toMatchObject(Array.from({ length: 3 }, () => ({ code: "forbidden" })));
  expect(JSON.stringify(replies)).not.toContain("Private words");
});
