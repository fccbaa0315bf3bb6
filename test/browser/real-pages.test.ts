/** Real pages, worked as an agent would: from what earlier replies showed, and with no sleep. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { afterAll, beforeAll, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { refOf } from "../support/outline.ts";
import { startRealPages, type RealPages } from "../support/real-pages.ts";

const web = useBrowser();
let real: RealPages;
beforeAll(async () => void (real = await startRealPages()));
afterAll(() => real.stop());

/** Measured with `agent-browser snapshot -i -c`, version 0.41.2, at the same screen size. */
const peerTokens = { docs: 20_140, form: 2566, table: 1662, todo: 279 };

async function controlsOfPage() {
  return (await web.ok("observe", { scope: "page", interactiveOnly: true, maxChars: 1_000_000 })).outline;
}

/** Opens a page, holds its outlines to their sizes, and gives the one of all its controls. */
async function open(name: keyof RealPages["urls"]) {
  const { outline } = await web.ok("goto", { url: real.urls[name] });
  expect(countTokens(outline)).toBeLessThan(800);
  const controls = await controlsOfPage();
  expect(countTokens(controls)).toBeLessThan(0.6 * (peerTokens[name as "docs"] ?? Infinity));
  return controls;
}

async function photo() {
  await writeFile(join(web.atl.home, "photo.png"), "picture");
  return join(web.atl.home, "photo.png");
}

test("the ten-step flow takes at most 10 calls and 1,300 tokens, requests and replies", async () => {
  const transcript: string[] = [];
  async function call(method: string, params: object) {
    const reply = await web.send(method, params);
    expect(reply).toMatchObject({ success: true });
    transcript.push(JSON.stringify({ method, params }) + JSON.stringify(reply));
    return reply.result;
  }

  const form = (await call("goto", { url: real.urls.form })).outline;
  await call("batch", {
    commands: [
      { method: "fill", params: { ref: refOf(form, "Email"), value: "ada@example.com" } },
      { method: "fill", params: { ref: refOf(form, "Password"), value: "correct horse" } },
      { method: "upload", params: { ref: refOf(form, "file"), paths: [await photo()] } },
      { method: "check", params: { ref: refOf(form, "checkbox") } },
    ],
  });
  const lists = (await call("observe", { query: "combobox" })).outline;
  await call("select", { ref: refOf(lists, "combobox"), value: "Value 2", changes: false });
  expect(
    await web.value(`[exampleInputEmail1.value, exampleInputPassword1.value, exampleInputFile.files[0].name,
      exampleCheck1.checked, exampleSelectBorder.value]`),
  ).toEqual(["ada@example.com", "correct horse", "photo.png", true, "Value 2"]);

  const todo = (await call("goto", { url: real.urls.todo })).outline;
  const added = (await call("fill", { ref: refOf(todo, "textbox"), value: "Buy milk", submit: true }))
    .changes;
  await call("check", { ref: refOf(added, "checkbox Buy milk") });
  const { changes } = await call("click", { ref: refOf(added, "Completed") });
  expect(changes).toMatch(/^now: .*#\/completed$/);
  expect(await web.value(`document.querySelector("#todo-list li.completed").innerText.trim()`)).toBe(
    "Buy milk",
  );

  expect(transcript.length).toBeLessThanOrEqual(10);
  expect(countTokens(transcript.join("\n"))).toBeLessThanOrEqual(1300);
});

test("the form and TodoMVC have short outlines", async () => {
  expect(await open("form")).toContain("button Sign in");
  expect(await open("todo")).toContain("textbox What needs to be done?");
});

test("Select2, input masks, styled boxes and a drop zone hold what they were given", async () => {
  const page = await open("advanced");
  await web.ok("select", { ref: refOf(page, "combobox Minimal"), value: "Texas" });
  await web.ok("fill", { ref: refOf(page, "combobox Disabled Result"), value: "Delaware" });
  await web.ok("select", { ref: refOf(page, "combobox Multiple"), value: ["Texas", "Alaska"] });
  const phone = refOf(page, "US phone mask");
  expect((await web.send("fill", { ref: phone, value: "call me" })).code).toBe("value_rejected");
  expect((await web.ok("fill", { ref: phone, value: "5550100199" })).value).toBe("(555) 010-0199");
  await web.ok("check", { ref: refOf(page, "checkboxPrimary2") });
  expect(
    (await web.ok("upload", { ref: refOf(page, "Add files"), paths: [await photo()] })).changes,
  ).toContain("photo.png");
  expect(
    await web.value(`[[0, 3, 2].map((at) => $("select").eq(at).select2("data").map(({ text }) => text)),
      $("[data-mask]").eq(2).inputmask("unmaskedvalue"), checkboxPrimary2.checked, myDropzone.files.length]`),
  ).toEqual([[["Texas"], ["Delaware"], ["Alaska", "Texas"]], "5550100199", true, 1]);
});

test("Summernote's and CodeMirror's own models hold the text", async () => {
  const page = await open("editors");
  await web.ok("fill", { ref: refOf(page, "textbox (Summernote)"), value: "Dear Ada" });
  await web.ok("fill", { ref: refOf(page, "textbox (CodeMirror)"), value: "<p>\n  Hi\n</p>" });
  expect(
    await web.value(
      `[$("<div>").html($("#summernote").summernote("code")).text(), $(".CodeMirror")[0].CodeMirror.getValue()]`,
    ),
  ).toEqual(["Dear Ada", "<p>\n  Hi\n</p>"]);
});

test("Quill's own model holds what was filled, typed and pasted", async () => {
  const page = await open("quill");
  await web.ok("select", { ref: refOf(page, "Normal"), value: "Heading 1" });
  expect(await web.value("quill.getFormat(0)")).toEqual({ header: 1 });
  const ref = refOf(page, "textbox");
  await web.ok("fill", { ref, value: "Old" });
  await web.ok("fill", { ref, value: "Hello\n\nworld" });
  await web.ok("type", { ref, text: ", again" });
  await web.ok("paste", { text: "!" });
  expect(await web.value("quill.getText()")).toBe("Hello\n\nworld, again!\n");
});

test("a data table is sorted, searched and opened", async () => {
  const page = await open("table");
  expect((await web.ok("click", { ref: refOf(page, "Browser: activate") })).changes).toContain("AOL browser");
  const { changes } = await web.ok("fill", { ref: refOf(page, "Search"), value: "Netscape Navigator" });
  expect(
    (await web.ok("click", { ref: refOf(changes.slice(changes.indexOf("Search")), "Gecko") })).changes,
  ).toContain("Win 98+");
  expect(await web.value(`$("#example1").DataTable().page.info().recordsDisplay`)).toBe(1);
});

test("Shoelace's components, all in shadow roots, send what they were given", async () => {
  const page = await open("shoelace");
  const values = { "Your name": "Ada", Password: "correct horse", Why: "Company", Age: "7" };
  for (const [name, value] of Object.entries(values)) await web.ok("fill", { ref: refOf(page, name), value });
  await web.ok("select", { ref: refOf(page, "Pet"), value: "Dog" });
  for (const name of ["Large", "garden", "news"]) await web.ok("check", { ref: refOf(page, name) });
  const { changes } = await web.ok("click", { ref: refOf(page, "Apply") });
  expect(changes).toMatch(/\[dialog Thank you\][^]*We will write soon/);
  expect(await controlsOfPage()).not.toContain("Apply");
  expect(await web.value("sent")).toEqual({
    owner: "Ada",
    secret: "correct horse",
    why: "Company",
    age: "7",
    pet: "dog",
    size: "l",
    garden: "yes",
    news: "yes",
  });
});

test("the Python docs are read in the middle, searched, and a far link is followed", async () => {
  const page = await open("docs");
  await web.ok("scroll", { direction: "down", distance: 40_000, changes: false });
  expect(countTokens((await web.ok("observe")).outline)).toBeLessThan(800);
  expect((await web.ok("observe", { query: "left filled with" })).outline).toContain("ASCII '0' digits");
  expect((await web.ok("click", { ref: refOf(page, "link sys.int_info.default_max") })).changes).toContain(
    "library/sys.html",
  );
});
