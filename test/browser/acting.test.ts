import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ServerResponse } from "node:http";
import { describe, expect, test } from "vitest";
import { backend, useBrowser } from "../support/browser.ts";
import { briefly } from "../support/outline.ts";

const web = useBrowser();

const recording = (types: string, entry = "event.type") =>
  `<script>log = []; for (const type of "${types}".split(" ")) addEventListener(type, (event) => log.push(${entry}))</script>`;

async function fileNamed(name: string, content = name) {
  await writeFile(join(web.atl.home, name), content);
  return join(web.atl.home, name);
}

describe.each(["real", "dom"])("with %s input", (input) => {
  test("click, doubleClick, a right click and hover reach the element", async () => {
    await web.open(`<div style="height:1500px"></div><button onmouseover="hovered = true">Target</button><p><button>Other</button>
      ${recording("click dblclick contextmenu", "`${event.type} ${event.target.textContent} ${event.isTrusted}`")}`);
    const trusted = input === "real";
    await web.ok("hover", { name: "Target", input });
    expect(await web.value("[hovered, log]")).toEqual([true, []]);
    expect(await web.ok("click", { name: "Other", input })).toMatchObject({ input, changes: "no change" });
    expect(await web.value("log.splice(0)")).toEqual([`click Other ${trusted}`]);
    await web.ok("doubleClick", { name: "Target", input });
    expect(await web.value("log.splice(0)")).toContain(`dblclick Target ${trusted}`);
    await web.ok("click", { name: "Other", button: "right", input });
    // A finger's right click is a long press, of which Safari tells the page only as touches.
    expect(await web.value("log")).toEqual(
      trusted && backend === "ios" ? [] : [`contextmenu Other ${trusted}`],
    );
  });

  test("keys edit a field, move the focus and submit a form", async () => {
    await web.open(`<form onsubmit="event.preventDefault(); sent = [a.value, b.value]">
      <input id="a" aria-label="First" value="old"><input id="b" aria-label="Second"><button>Send</button></form>`);
    const keys = ["Meta+a", "Hi é!", "Backspace", "Tab", { text: "Enter" }, "ArrowLeft", "-", "Enter"];
    expect(await web.ok("keys", { name: "First", keys, input })).toMatchObject({ pressed: 16, input });
    expect(await web.value("sent")).toEqual(["Hi é", "Ente-r"]);
  });

  test("Enter and Space act once, and a space in a field does not scroll", async () => {
    await web.open(`<form onsubmit="return false"><input id="field"><button id="send">Send</button></form>
      <a id="link" href="/away" onclick="return false">Link</a><details><summary id="more">More</summary></details>
      <div style="height:3000px"></div>${recording("click submit input change")}`);
    const pressed = async (id: string, key: string) => {
      await web.value(`document.getElementById("${id}").focus(); log = []`);
      await web.ok("press", { key, input });
      return web.value("log.join(' ')");
    };
    await web.ok("click", { selector: "#field", input });
    await web.value("onkeypress = (event) => { typed = event.charCode }");
    expect(await pressed("field", "Space")).toBe("input");
    expect(await web.value("[field.value, typed, scrollY]")).toEqual([" ", 32, 0]);
    expect(await pressed("field", "Enter")).toBe("change click submit");
    expect(await pressed("send", "Enter")).toBe("click submit");
    expect(await pressed("send", "Space")).toBe("click submit");
    expect(await pressed("link", "Enter")).toBe("click");
    expect(await pressed("more", "Enter")).toBe("click");
  });

  test("keys reach a canvas app with their codes and modifiers", async () => {
    await web.open(
      `<canvas aria-label="Game"></canvas>${recording("keydown", "[event.code, event.shiftKey]")}`,
    );
    await web.ok("keys", { name: "Game", keys: ["w", "ArrowUp", "Shift+ArrowLeft", " "], input });
    expect((await web.value("log")).filter(([code]: string[]) => !code!.startsWith("Shift"))).toEqual([
      ["KeyW", false],
      ["ArrowUp", false],
      ["ArrowLeft", true],
      ["Space", false],
    ]);
  });

  test("drag moves by pointer events, and by HTML drag-and-drop", async () => {
    await web.open(`<div id="knob" style="position:absolute;top:300px;left:20px;width:60px;height:60px;touch-action:none"
        onpointerdown="onpointermove = document.onpointermove = (event) => (at = event.clientX)" onpointerup="dropped = true">Knob</div>
      <p draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'milk')">Milk</p>
      <p style="height:100px" ondragenter="return false" ondragover="return false" ondrop="event.preventDefault(); this.append(' ' + event.dataTransfer.getData('text/plain'))">Basket</p>`);
    expect((await web.ok("drag", { from: "Milk", to: "Basket", duration: 0.1, input })).changes).toContain(
      "+ Basket milk",
    );
    await web.ok("drag", { from: "Knob", to: { x: 300, y: 330 }, duration: 0.1, input });
    expect(await web.value("at")).toBeCloseTo(300, -1);
  });
});

describe("click", () => {
  test("waits for a target to appear, stop moving and be enabled", async () => {
    await web.open(`<style>@keyframes in { from { margin-left: 250px } }</style><script>setTimeout(() => {
      document.body.innerHTML = '<button disabled style="animation: in 0.2s" onclick="at = this.offsetLeft">Late</button>';
      setTimeout(() => (document.body.firstChild.disabled = false), 50) }, 100)</script>`);
    await web.ok("click", { name: "Late" });
    expect(await web.value("at")).toBe(8);
  });

  test("gets a target out from under sticky bars, and into view sideways", async () => {
    await web.open(`<header style="position:fixed;top:0;left:0;right:0;height:55vh;background:#eee;z-index:1">Bar</header>
      <div style="margin:1500px 0;overflow:auto;white-space:nowrap"><button style="margin-left:900px" onclick="hit = true">Far</button></div>`);
    await web.ok("click", { name: "Far" });
    expect(await web.value("hit")).toBe(true);
  });

  test("is held back if something else comes under the pointer", async () => {
    await web.open(`<button onpointerover="ad.hidden = false" onclick="log.push('Save')">Save</button>
      <div id="ad" hidden style="position:fixed;inset:0" onclick="log.push('ad')">Buy now</div><script>log = []</script>`);
    const reply = await web.send("click", { name: "Save", input: backend === "ios" ? "dom" : "real" });
    expect([reply.code, await web.value("log")]).toEqual(["not_actionable", []]);
  });

  // A finger does not hover first, so on a phone nothing comes between the look and the touch.
  test.skipIf(backend === "ios")("is held back if the page around its frame covers it", async () => {
    const inner = web.site.page(`<button onclick="top.log.push('Save')">Save</button>`);
    await web.open(`<iframe src="${inner}" style="margin-top:600px" onpointerover="ad.hidden = false"></iframe>
      <div id="ad" hidden style="position:fixed;inset:0" onclick="log.push('ad')">Buy now</div><script>log = []</script>`);
    const reply = await web.send("click", { name: "Save" });
    expect([reply.code, await web.value("log")]).toEqual(["not_actionable", []]);
  });
});

describe("text", () => {
  test("fill replaces and type appends, in any script, with the events that frameworks follow", async () => {
    await web.open(`<input id="f" aria-label="Name" value="old"><input id="mail" type="email" aria-label="Mail" value="a@b">
      <textarea id="t" aria-label="Note"></textarea><div id="rich" contenteditable aria-label="Body"><p>Old</p></div>
      ${recording("input", "event.isTrusted")}`);
    await web.ok("fill", { name: "Name", value: `Zoë "東京" 😀 </script>` });
    await web.ok("type", { text: "!" });
    await web.ok("type", { name: "Mail", text: ".test" });
    await web.ok("fill", { name: "Note", value: "one\r\n  two" });
    await web.ok("fill", { name: "Body", value: "New\nlines" });
    expect(
      await web.value("[f.value, mail.value, t.value, rich.innerText.split(/\\n+/), log.every(Boolean)]"),
    ).toEqual([`Zoë "東京" 😀 </script>!`, "a@b.test", "one\n  two", ["New", "lines"], true]);
    await web.ok("fill", { name: "Name", value: "" });
    expect(await web.value("f.value")).toBe("");
  });

  test("thousands of lines go in at once, and a limit on length still holds", async () => {
    await web.open(`<textarea id="t" aria-label="Plain"></textarea><div id="rich" contenteditable aria-label="Rich" style="max-height:50px;overflow:auto">Old</div>
      <textarea aria-label="Short" maxlength="100"></textarea>`);
    const value = Array.from({ length: 2000 }, (_, at) => `<b>${at}`).join("\n");
    for (const name of ["Plain", "Rich"]) await web.ok("fill", { name, value, changes: false });
    expect(await web.value("[t.value, rich.innerText.trim()]")).toEqual([value, value]);
    expect(await web.send("fill", { name: "Short", value })).toMatchObject({
      code: "value_rejected",
      value: value.slice(0, 100),
    });
  });

  test("fill sets dates, colours and sliders, a drawn one too", async () => {
    await web.open(`<input id="d" type="date" aria-label="Day"><input id="c" type="color" aria-label="Paint"><input id="r" type="range" aria-label="Volume">
      <div id="s" role="slider" tabindex="0" aria-label="Stars" aria-valuenow="1"
        onkeydown="this.ariaValueNow = Number(this.ariaValueNow) + (event.key === 'ArrowRight' ? 1 : -1)">*</div>${recording("change", "event.target.id")}`);
    const values = { Day: "2024-12-31", Paint: "#ff0000", Volume: "75", Stars: "4" };
    for (const [name, value] of Object.entries(values)) await web.ok("fill", { name, value });
    expect(await web.value("[d.value, c.value, r.value, s.ariaValueNow]")).toEqual(Object.values(values));
    expect(await web.value("log")).toEqual(["d", "c", "r"]);
  });

  test("a code that submits itself is not verified, and one spread over boxes is typed through", async () => {
    await web.open(`<input aria-label="Code" oninput="this.replaceWith('Welcome')">
      <p id="boxes" oninput="event.target.nextSibling?.focus()">${'<input maxlength="1" size="1" aria-label="Digit">'.repeat(4)}</p>`);
    expect(await web.ok("fill", { name: "Code", value: "1234" })).toMatchObject({ verified: false });
    await web.ok("keys", { name: "Digit", nth: 0, keys: ["5678"] });
    expect(await web.value("[...boxes.children].map((box) => box.value)")).toEqual(["5", "6", "7", "8"]);
  });

  test("fill works in an editor that is a whole frame", async () => {
    await web.open(
      `<iframe id="a" srcdoc="<body contenteditable aria-label=Rich><p>Old"></iframe><iframe id="b" srcdoc="<body aria-label=Design>Old"></iframe>`,
    );
    await web.value(`b.contentDocument.designMode = "on"`);
    for (const name of ["Rich", "Design"]) await web.ok("fill", { name, value: name });
    expect(await web.value("[a, b].map((frame) => frame.contentDocument.body.textContent)")).toEqual([
      "Rich",
      "Design",
    ]);
  });

  test("select taps a searchable list once, as a second tap would close it", async () => {
    await web.open(`<input id="city" role="combobox" aria-label="City" onclick="menu.hidden = !menu.hidden"
        oninput="menu.innerHTML = '<li role=option>Oslo'">
      <ul id="menu" role="listbox" hidden onclick="city.value = event.target.textContent; this.hidden = true"></ul>`);
    expect(await web.ok("select", { name: "City", value: "Oslo" })).toMatchObject({ verified: true });
    expect(await web.value("menu.hidden")).toBe(true);
  });

  test("a dialog that cuts an action short is reported, with what was left undone", async () => {
    await web.open(`<select aria-label="Size" onchange="alert('Chosen')"><option>S<option>M</select>
      <input id="f" aria-label="Wary" onclick="this.onclick = null; this.blur(); alert('Tapped')"><input aria-label="Keys" oninput="alert('Typed')">`);
    expect(await web.ok("select", { name: "Size", value: "M" })).toMatchObject({
      verified: false,
      changes: expect.stringContaining("Chosen"),
    });
    await web.ok("dialog", { action: "accept" });
    expect((await web.send("fill", { name: "Wary", value: "x" })).error).toMatch(
      /^Nothing was entered.*Tapped/,
    );
    await web.ok("dialog", { action: "accept" });
    expect((await web.ok("keys", { name: "Keys", keys: ["abc"] })).changes).toMatch(
      /Only 1 of the 3 keys[^]*Typed/,
    );
    await web.ok("dialog", { action: "accept" });
    expect(await web.value("f.value")).toBe("");
  });

  test("a dialog that comes ahead of a script is a failure, and ATL's word of it stays out of the console", async () => {
    const [cue, hold] = ["/cue", "/hold"].map(
      (path) =>
        new Promise<ServerResponse>((resolve) =>
          web.site.route(path, (_request, response) => resolve(response)),
        ),
    );
    await web.open(`<script>new EventSource("/cue").onerror = () => {
      const request = new XMLHttpRequest(); request.open("GET", "/hold", false); request.send(); alert("First") }</script>`);
    (await cue!).writeHead(204).end();
    const held = await hold!;
    const reply = web.send("evaluate", { script: "1", changes: false });
    await web.ok("listTabs");
    held.end();
    expect(await reply).toMatchObject({ code: "dialog_open", error: expect.stringContaining("First") });
    await web.ok("dialog", { action: "accept" });
    expect(JSON.stringify(await web.ok("console"))).not.toContain("__atl");
  });

  test.skipIf(backend === "ios")("a dialog that comes ahead of a tap is a failure", async () => {
    await web.open(
      `<button style="margin:500px 200px" onpointerover="this.onpointerover = null; alert('First')">Go</button>`,
    );
    expect(await web.send("click", { name: "Go" })).toMatchObject({
      code: "dialog_open",
      mayHaveActed: true,
    });
    await web.ok("dialog", { action: "accept" });
  });

  test("paste goes to the caret, or to the page's own handler, and fails if neither takes it", async () => {
    await web.open(`<input id="f" aria-label="Plain"><input aria-label="Blocked" onpaste="return false"><button>Button</button>
      <div contenteditable aria-label="Chat" onpaste="event.preventDefault(); got = [...event.clipboardData.files].map((file) => [file.name, file.type])">Hi</div>`);
    await web.ok("fill", { name: "Plain", value: "one " });
    expect(await web.ok("paste", { text: "two" })).toMatchObject({ verified: true, value: "one two" });
    expect((await web.send("paste", { name: "Blocked", text: "x" })).code).toBe("value_rejected");
    expect((await web.send("paste", { name: "Button", text: "x" })).code).toBe("not_actionable");
    await web.ok("paste", { name: "Chat", path: await fileNamed("cat.png") });
    expect(await web.value("[f.value, got]")).toEqual(["one two", [["cat.png", "image/png"]]]);
  });
});

describe("select", () => {
  test("chooses in native lists by label or value, and names the options of a miss", async () => {
    await web.open(`<select id="one" aria-label="Country"><option value="se">Sweden<option value="no">Norway<option disabled>Narnia</select>
      <select id="many" multiple aria-label="Toppings"><option selected>Ham<option>Egg<option>Kale</select>${recording("change")}`);
    expect(await web.ok("select", { name: "Country", value: "no" })).toMatchObject({
      verified: true,
      value: "Norway",
    });
    await web.ok("select", { name: "Toppings", value: ["Kale", "Egg"] });
    expect(await web.send("select", { name: "Country", value: "Peru" })).toMatchObject({
      code: "not_found",
      hint: "It has: Sweden, Norway, Narnia.",
    });
    expect((await web.send("select", { name: "Country", value: "Narnia" })).code).toBe("not_actionable");
    expect(
      await web.value("[one.value, [...many.selectedOptions].map((option) => option.text), log.length]"),
    ).toEqual(["no", ["Egg", "Kale"], 2]);
  });

  test("does not take a list that shows Female for one that shows Male", async () => {
    await web.open(`<input role="combobox" aria-label="Sex" readonly value="Female" onclick="choices.hidden = false">
      <ul id="choices" role="listbox" hidden onclick="this.hidden = true"><li role="option">Male</ul>`);
    expect(await web.send("select", { name: "Sex", value: "Male" })).toMatchObject({
      code: "value_rejected",
    });
  });

  test("opens a list that the page draws, and searches one that fetches its options", async () => {
    web.site.route("/cities", (_request, response) => response.end("Oslo,Osaka"));
    await web.open(`<p>Large</p><div id="size" role="combobox" aria-label="Size" tabindex="0" onclick="sizes.hidden = false">Small</div>
      <div id="sizes" role="listbox" hidden onclick="size.textContent = event.target.textContent; this.hidden = true">
        <div role="option">Small</div><div role="option">Large</div></div>
      <input id="city" role="combobox" aria-label="City" oninput="fetch('/cities').then((r) => r.text()).then((text) =>
        (cities.innerHTML = text.split(',').map((name) => '<li role=option>' + name).join('')))">
      <ul id="cities" role="listbox" onclick="picked = city.value = event.target.textContent; this.innerHTML = ''"></ul>`);
    expect((await web.ok("select", { name: "Size", value: "Large" })).verified).toBe(true);
    expect((await web.ok("select", { name: "City", value: "Osaka" })).verified).toBe(true);
    expect(await web.value("[size.textContent, picked]")).toEqual(["Large", "Osaka"]);
  });
});

test("upload reaches a hidden input, the button that opens one, and a drop zone", async () => {
  const paths = [await fileNamed("a.txt", "Grüße"), await fileNamed("b.pdf")];
  await web.open(`<label>Attach <input type="file" multiple hidden onchange="take(this.files)"></label>
    <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { take(this.files) } }).click()">Browse</button>
    <p ondragover="return false" ondrop="event.preventDefault(); take(event.dataTransfer.files)">Drop here</p>
    <input type="file" accept="image/*" aria-label="Photo"><p ondragover="return false" ondrop="return false">Words</p>
    <script>take = (files) => (got = Promise.all([...files].map(async (file) => [file.name, file.type, await file.text()])))</script>`);
  const both = [
    ["a.txt", "text/plain", "Grüße"],
    ["b.pdf", "application/pdf", "b.pdf"],
  ];
  for (const [name, count] of [
    ["Attach", 2],
    ["Browse", 1],
    ["Drop here", 2],
  ] as const) {
    await web.ok("upload", { name, paths: paths.slice(0, count) });
    expect(await web.value("got")).toEqual(both.slice(0, count));
  }
  expect((await web.send("upload", { name: "Photo", paths: paths.slice(1) })).code).toBe("value_rejected");
  expect((await web.send("upload", { name: "Browse", paths })).code).toBe("value_rejected");
  expect((await web.send("upload", { name: "Words", paths })).code).toBe("not_actionable");
  expect((await web.send("upload", { paths, ...briefly })).code).toBe("not_found");
});

describe("scrolling and gestures", () => {
  test("a lazy list's new rows show in the scroll's changes", async () => {
    web.site.route("/more", (_request, response) => setTimeout(() => response.end("Row 2"), 50));
    await web.open(`<p style="height:2000px">Row 1</p><p id="end" style="height:100px">Loading</p><script>
      new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && fetch("/more").then((r) => r.text()).then((text) => (end.textContent = text))).observe(end)</script>`);
    expect((await web.ok("scroll", { direction: "bottom" })).changes).toContain("Row 2");
  });

  test("scroll works inside a target, scrollIntoView reports its distance, and a smooth scroll is waited for", async () => {
    await web.open(`<html style="scroll-behavior:smooth"><a href="#end">Jump</a><div id="strip" style="overflow:auto"><p style="width:2000px">Wide</p></div>
      <div style="height:3000px"></div><h1 id="end">End</h1>`);
    expect((await web.ok("scroll", { direction: "right", distance: 120, selector: "#strip" })).dx).toBe(120);
    expect(await web.value("strip.scrollLeft")).toBe(120);
    expect((await web.ok("click", { name: "Jump" })).changes).toContain("# End");
    const before = await web.value("scrollY");
    expect((await web.ok("scrollIntoView", { name: "Jump" })).dy).toBe(-before);
  });

  test("page events give a swipe or pinch to a page that handles it, and else a swipe scrolls", async () => {
    await web.open(`<div id="pad" style="height:3000px"></div>`);
    const quickly = { duration: 0.05, input: "dom" };
    await web.ok("swipe", { direction: "up", distance: 200, ...quickly });
    expect(await web.value("scrollY")).toBe(200);
    expect((await web.send("pinch", { scale: 2, ...quickly })).code).toBe("unsupported");
    await web.value(
      `pad.addEventListener("touchmove", (event) => { event.preventDefault(); fingers = event.touches.length })`,
    );
    await web.ok("pinch", { scale: 2, ...quickly });
    expect(await web.value("fingers")).toBe(2);
    await web.ok("swipe", { direction: "up", ...quickly });
    expect(await web.value("[fingers, scrollY]")).toEqual([1, 200]);
  });
});

describe("evaluate", () => {
  test("takes an expression, statements or a function, and gives JSON", async () => {
    await web.open(`<button id="b">Go</button>`);
    for (const [script, value] of [
      ["1 + 1", 2],
      ["{ a: 1 }", { a: 1 }],
      ["const a = 2; a * 3", 6],
      ["const a = 3; return a", 3],
      ["const a = await Promise.resolve(4);\na + 1", 5],
      ["async () => 'called'", "called"],
      ["function () { return [undefined, NaN, new Date(0)] }", [null, "NaN", "1970-01-01T00:00:00.000Z"]],
      ["new Map([['k', b]])", [["k", 'button "Go"']]],
      ["const o = {}; o.o = o; o // note", { o: "[circular]" }],
      ["if (true) { 7 }", 7],
      ["// note\n(() => 8);", 8],
      ["window.handler = () => 9", "() => 9"],
    ] as const)
      expect([script, await web.value(script)]).toEqual([script, value]);
  });

  test("runs a script once, and reports its throw and its side effects", async () => {
    await web.open(`<p>Hello</p><script>runs = 0</script>`);
    for (const script of [
      "runs++; JSON.parse('{')",
      "runs++; await Promise.reject(new Error('no'))",
      "runs++; )",
    ])
      expect((await web.send("evaluate", { script })).code).toBe("script_error");
    expect((await web.send("evaluate", { script: "runs++; f(" })).error).toContain("end of script");
    expect(await web.ok("evaluate", { script: "runs" })).toEqual({ value: 2, changes: "no change" });
    const script = "setTimeout(() => document.body.append('Later'), 50)";
    expect((await web.ok("evaluate", { script })).changes).toBe("+ Later");
    const next = web.site.page("<h1>Next</h1>");
    expect((await web.ok("evaluate", { script: `location = "${next}"` })).changes).toContain("# Next");
    await web.open(`<input aria-label="Note" id="note">`);
    expect((await web.ok("evaluate", { script: "note.value = 'Set'" })).changes).toMatch(/Note = Set$/);
    expect((await web.ok("evaluate", { script: `location = "${next}"` })).changes).toContain("# Next");
    await web.open(`<button onclick="this.textContent = 'Going'; location = '${next}'">Go</button>`);
    expect((await web.ok("click", { name: "Go" })).changes).toContain("# Next");
  });
});
