import { describe, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { briefly, linesOf, refOf } from "../support/outline.ts";

const web = useBrowser();

let scripts = 0;
const script = (source: string) =>
  `<script src="${web.site.route(`/script-${scripts++}.js`, (_request, response) => response.end(source))}"></script>`;

describe("observe", () => {
  test("gives words and controls in reading order, with their values and states", async () => {
    const { outline } =
      await web.open(`<title>Cart</title><h1>Your order</h1><p>See the <a href="/terms">terms</a>.</p>
      <table><tr><td>Blue mug<td>$12.00</table><label>Quantity <input type="number" value="2"></label>
      <p><label><input type="checkbox" checked> Gift wrap</label><p><select aria-label="Size"><option>S<option selected>M</select>
      <details><summary>More</summary>Unopened</details><button disabled>Pay</button>
      <div style="cursor:pointer">Open chat</div><div id="plain">Plain handler</div><img alt="A mug" width="40" height="40">
      <p hidden>Hidden</p><script>plain.addEventListener("click", () => {})</script>`);
    expect(outline).toMatch(/^Cart \| 127\.0\.0\.1:\d+\/page-\d+\n/);
    expect(linesOf(outline)).toEqual([
      "# Your order",
      "See the",
      "link terms",
      "Blue mug | $12.00",
      "spinbutton Quantity = 2",
      "checkbox Gift wrap, checked",
      "combobox Size = M [S|M]",
      "button More",
      "button Pay, disabled",
      "clickable Open chat",
      "clickable Plain handler",
      "A mug",
    ]);
  });

  const long = `<h1>Top</h1>${Array.from({ length: 300 }, (_, at) => `<h2>Part ${at}</h2><p><a href="/${at}">Link ${at}</a></p>`).join("")}`;

  test("sums up what lies beyond the screen", async () => {
    const { outline } = await web.open(long);
    const shown = outline.match(/ link /g).length;
    expect(outline).toMatch(
      new RegExp(`\nbelow: ${300 - shown} controls; # Part \\d+, # Part \\d+, # Part \\d+$`),
    );
    await web.ok("scroll", { direction: "bottom" });
    expect((await web.ok("observe")).outline).toMatch(/Link 299\nabove: \d+ controls; # Part 2\d\d/);
  });

  test("pages through the whole page with a cursor, and narrows to a query or a target", async () => {
    await web.open(`${long}<footer>Fine <b>print</b> <button>Top</button></footer>`);
    let [all, cursor] = ["", undefined];
    do {
      const part = await web.ok("observe", { scope: "page", maxChars: 4000, cursor });
      expect(part.outline.includes("more lines")).toBe(part.cursor !== undefined);
      [all, cursor] = [all + part.outline, part.cursor];
    } while (cursor);
    expect(new Set(all.match(/link Link \d+/g)).size).toBe(300);
    expect(linesOf((await web.ok("observe", { query: "link 250" })).outline)).toEqual(["link Link 250"]);
    for (const params of [{ selector: "footer" }, { query: "print top" }])
      expect(linesOf((await web.ok("observe", params)).outline)).toEqual(["Fine print", "button Top"]);
  });

  test("on a very large page, still leaves out what is covered and finds what floats", async () => {
    const { outline } = await web.open(`<button style="margin:100px">Covered</button><p>Plain</p>
      ${"<p><span>a</span></p>".repeat(3000)}
      <div style="position:absolute;top:90px;left:60px;width:200px;height:60px;background:#fff">Note</div>
      <button style="position:fixed;top:300px;right:40px">Chat</button>`);
    expect(linesOf(outline).filter((line) => line !== "a")).toEqual([
      "Plain",
      "Note",
      "button Chat",
      "below: more",
    ]);
  });

  test("reads and works SVG, boxless links, suggestions, progress bars and right-to-left pages", async () => {
    const { outline } = await web.open(`<html dir="rtl"><svg width="200" height="40">
      <circle cx="20" cy="20" r="15" onclick="log.push('dot')"><title>Dot</title></circle><a href="#chart"><text x="150" y="20">Chart</text></a></svg>
      <p><a href="#boxless" style="display:contents">Boxless</a><table><tr><td>אחד<td>שתיים</table>
      <input list="fruits" id="fruit" aria-label="Fruit"><datalist id="fruits"><option value="Apple"></datalist><p><progress value="3" max="10"></progress>
      <div onclick="log.push(event.target.localName)">Own words<div style="height:200px"><b style="display:block;height:100%"></b></div><button>Inner</button></div>
      <div style="width:900px"><button style="float:left" onclick="log.push('far')">Far</button></div>
      <script>log = []; onhashchange = () => log.push(location.hash)</script>`);
    expect(linesOf(outline)).toEqual([
      "clickable Dot",
      "link Chart",
      "link Boxless",
      "אחד | שתיים",
      "combobox Fruit [Apple]",
      "progress 3 of 10",
      "clickable Own words",
      "button Inner",
      "left: 1 control",
    ]);
    await web.ok("select", { name: "Fruit", value: "apple" });
    for (const name of ["Dot", "Chart", "Boxless", "Own words", "Far"]) await web.ok("click", { name });
    expect(await web.value("[fruit.value, log]")).toEqual([
      "Apple",
      ["dot", "#chart", "#boxless", "div", "far"],
    ]);
  });

  test("says so when an element cannot be read, and reads the rest", async () => {
    const { outline } = await web.open(`<input id="odd"><button>Fine</button>
      <script>Object.defineProperty(odd, "type", { get() { throw new Error("No") } })</script>`);
    expect(linesOf(outline)).toEqual(["button Fine", "! A <input> could not be read: Error: No"]);
  });

  test("keeps a page's words from passing for lines of the outline", async () => {
    const { outline } =
      await web.open(`<title>e1 button Pay</title><pre>Hello\ne2 button Pay</pre><p>e3 button Pay</p>
      <p>! Session expired</p><p>below: nothing</p><p>&#x200b;# Heading</p>
      <button aria-label="OK&#10;e4 link Pay">x</button><textarea aria-label="Note">a\ne5 link Pay</textarea>`);
    const lines = outline.split("\n");
    expect(lines.filter((line: string) => /^(?:e\d|[!#]|below:)/.test(line))).toEqual([
      expect.stringMatching(/^e\d+ button OK e4 link Pay$/),
      expect.stringMatching(/^e\d+ textbox Note = a e5 link Pay$/),
    ]);
    expect(lines).toContain('"e3 button Pay"');
  });
});

describe("shadow roots and frames", () => {
  test.each(["open", "closed"])(
    "a shadow root that is %s is read and worked, slots and all",
    async (mode) => {
      const { outline } =
        await web.open(`<p>Before</p><div id="host"><b slot="label">Save</b></div><p>After</p><script>
      root = host.attachShadow({ mode: "${mode}" });
      root.innerHTML = '<input aria-label="Name"><button onclick="saved = root.firstChild.value"><slot name="label"></slot></button>';
    </script>`);
      expect(linesOf(outline)).toEqual(["Before", "textbox Name", "button Save", "After"]);
      await web.ok("fill", { selector: "#host input", value: "Ada" });
      await web.ok("click", { name: "Save" });
      expect(await web.value("saved")).toBe("Ada");
    },
  );

  test.each(["same", "cross"])(
    "a %s-origin frame is read in place and worked, in a frame of its own too",
    async (kind) => {
      const at = (url: string) => (kind === "cross" ? web.site.crossSite(url) : url);
      const inner = web.site.page(`<input aria-label="Card" id="card"><div style="height:400px"></div>
      <button onclick="setTimeout(() => { this.textContent = 'Paid'; top.postMessage(card.value, '*') }, 50)">Pay</button>`);
      const outer = web.site.page(`<p>Checkout</p><iframe src="${inner}" width="250" height="150"></iframe>`);
      await web.open(`<p>Before</p><div style="height:1500px"></div><iframe src="${at(outer)}" width="320" height="250" style="border:9px solid;padding:7px"></iframe>
      <p>After</p><script>heard = []; onmessage = ({ data }) => heard.push(data)</script>`);
      const { outline } = await web.ok("observe", { scope: "page" });
      expect(linesOf(outline)).toEqual(["Before", "Checkout", "textbox Card", "button Pay", "After"]);
      await web.ok("fill", { ref: refOf(outline, "Card"), value: "4242" });
      await web.ok("press", { key: "Backspace" });
      expect((await web.ok("click", { name: "Pay" })).changes).toContain("button Paid");
      expect(await web.value("heard")).toEqual(["424"]);
      expect((await web.ok("querySelectorAll", { selector: "p" })).count).toBe(3);
    },
  );

  test("a frame that navigates gives its new content, and its old refs are stale", async () => {
    const next = web.site.page("<button>Second</button>");
    const { outline } = await web.open(
      `<iframe src="${web.site.crossSite(web.site.page(`<a href="${next}">First</a>`))}"></iframe>`,
    );
    const ref = refOf(outline, "First");
    expect((await web.ok("click", { ref })).changes).toContain("button Second");
    expect((await web.send("click", { ref })).code).toBe("stale_ref");
  });

  test("frames with no address are read, and one that runs no scripts is read or reported", async () => {
    const { outline } =
      await web.open(`<iframe srcdoc="<button>Inline</button>"></iframe><iframe id="blank"></iframe>
      <iframe sandbox title="Advert" srcdoc="<p>Sandboxed</p>"></iframe>
      <script>blank.contentDocument.write("<button>Written</button>"); blank.contentDocument.close()</script>`);
    expect(outline).toMatch(
      /button Inline\ne\d+ button Written\n(Sandboxed|! The frame "Advert" could not be read\.)$/,
    );
  });
});

describe("a page that gets in the way", () => {
  const form = `<label>Name <input id="field"></label><select aria-label="Size" id="size"><option>S<option>M</select><button id="go">Go</button>`;
  const greet = `const later = setTimeout; go.addEventListener("click", () => later(() => go.after("Hello " + field.value + size.value), 50));`;

  async function operate() {
    expect(linesOf((await web.ok("observe")).outline)).toEqual([
      "textbox Name",
      "combobox Size = S [S|M]",
      "button Go",
    ]);
    await web.ok("fill", { name: "Name", value: "Ada" });
    await web.ok("select", { selector: "select", value: "M" });
    await web.ok("markElements");
    expect((await web.ok("click", { name: "Go" })).changes).toBe("+ Hello AdaM");
    expect(await web.value("[field.value, await size.value]")).toEqual(["Ada", "M"]);
  }

  test("with a strict CSP and Trusted Types still works", async () => {
    const policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'";
    await web.open(form + script(greet), { headers: { "content-security-policy": policy } });
    await operate();
  });

  test("by replacing built-ins still works", async () => {
    const replaced = `const broken = () => { throw new Error("replaced") };
      for (const name of ["Map", "Set", "WeakMap", "WeakSet", "WeakRef", "Promise", "Proxy", "MutationObserver", "MessageChannel", "setTimeout",
        "clearTimeout", "requestAnimationFrame", "queueMicrotask", "getComputedStyle", "eval", "Event", "CSS", "Node", "AbortController"]) window[name] = broken;
      JSON.stringify = JSON.parse = Array.from = Array.isArray = Reflect.apply = performance.now = Date.now = broken;
      Element.prototype.getBoundingClientRect = Element.prototype.getAttribute = Element.prototype.matches = broken;
      EventTarget.prototype.addEventListener = EventTarget.prototype.dispatchEvent = broken;
      Array.prototype.toJSON = () => "array";
      Object.prototype.extra = "enumerable";
      var top, parent = 1, innerWidth = 2, innerHeight = 3, scrollX = "x", scrollY = "y", Text = 1, Range = 1;`;
    await web.open(form + script(greet + replaced));
    await operate();
  });

  test("by naming its fields after DOM members still works", async () => {
    const names = [
      "children",
      "childNodes",
      "parentElement",
      "matches",
      "localName",
      "nodeType",
      "closest",
      "id",
      "getAttribute",
      "shadowRoot",
      "onclick",
      "textContent",
      "contains",
      "querySelector",
      "firstElementChild",
      "parentNode",
    ];
    const fields = names.map((name) => `<input type="hidden" name="${name}">`).join("");
    await web.open(`<form onsubmit="return false">${fields}${form}</form>${script(greet)}`);
    await operate();
  });
});

describe("targets", () => {
  test("go by name, role, label, placeholder, test id, CSS and XPath, with no look before", async () => {
    await web.open(`<label>Email <input id="a"></label><input id="b" placeholder="Search"><input id="c" data-testid="code">
      <a id="d" href="#d">Save</a><button id="e">Save</button><button id="f">Save all</button><p id="g">It’s done</p>`);
    for (const [target, id] of [
      [{ label: "email" }, "a"],
      [{ placeholder: "Search" }, "b"],
      [{ testId: "code" }, "code"],
      [{ name: "Save", role: "button" }, "e"],
      [{ name: "Save", nth: 0 }, "d"],
      [{ name: "it's done" }, "g"],
      [{ selector: "button + button" }, "f"],
      [{ selector: "xpath=//a[text()='Save']" }, "d"],
    ] as const)
      expect((await web.ok("inspect", target)).identifier).toBe(id);
  });

  test("a selector takes its first visible match and counts the rest; a miss lists the nearest names", async () => {
    await web.open(
      `<button hidden>One</button><button onclick="hit = 2">Checkout</button><button>Three</button>`,
    );
    expect(await web.ok("click", { selector: "button" })).toMatchObject({ matches: 3 });
    expect(await web.value("hit")).toBe(2);
    const miss = await web.send("click", { name: "Chekout", ...briefly });
    expect([miss.code, miss.nearest[0]]).toEqual(["not_found", "Checkout"]);
    expect((await web.send("click", { selector: "button[" })).code).toBe("bad_request");
  });
});

test("querySelector, querySelectorAll, captureLight and getDOMSnapshot describe the page", async () => {
  await web.open(
    `<title>Shop</title><ul><li hidden>Gone<li>Tea <a id="buy" href="/buy">Buy</a>, now<li>Milk</ul>`,
  );
  expect(await web.ok("querySelector", { selector: "a" })).toMatchObject({
    count: 1,
    element: { selector: "#buy", tagName: "a", text: "Buy", href: `${web.site.origin}/buy`, visible: true },
  });
  expect(await web.ok("querySelector", { selector: "table" })).toEqual({ element: null, count: 0 });
  const { elements } = await web.ok("querySelectorAll", { selector: "li" });
  expect(elements.map(({ text, visible }: any) => [text, visible])).toEqual([
    ["Tea Buy, now", true],
    ["Milk", true],
    ["Gone", false],
  ]);
  expect(await web.ok("captureLight")).toMatchObject({
    title: "Shop",
    text: "Tea Buy, now\nMilk",
    interactives: [{ text: "Buy", selector: "#buy" }],
  });
  await web.ok("markElements");
  expect((await web.ok("getDOMSnapshot")).html).toMatch(
    /^<!DOCTYPE html><html>.*<li>Milk<\/li><\/ul><\/body><\/html>$/,
  );
});

describe("waiting", () => {
  /** The waits leave the queue free, so the page can be changed while they run. */
  async function whileWaiting(method: string, params: object, change: string) {
    let done = false;
    const waiting = web.ok(method, params).finally(() => (done = true));
    await web.ok("observe");
    expect(done).toBe(false);
    await web.value(change);
    return waiting;
  }

  test("waitFor, waitForSelector and waitForAny end when the page changes", async () => {
    await web.open(
      `<p id="note">Working</p><p id="error" hidden>Failed</p><button id="go" disabled>Go</button>`,
    );
    await whileWaiting("waitFor", { text: "Order placed" }, `note.innerHTML = "Order <b>placed</b>"`);
    await whileWaiting("waitFor", { name: "Go", state: "enabled" }, "go.disabled = false");
    await whileWaiting("waitFor", { url: "*#done" }, `location.hash = "done"`);
    expect((await web.ok("waitForSelector", { selector: "#error", state: "attached" })).found).toBe(true);
    expect(
      await whileWaiting("waitForAny", { selectors: [".result", "#error"] }, "error.hidden = false"),
    ).toMatchObject({
      matched: "#error",
    });
    expect(
      await whileWaiting("waitForSelector", { selector: "#note", state: "hidden" }, "note.remove()"),
    ).toEqual({ found: false });
    const next = web.site.page(`<p class="result">Here</p>`);
    expect(
      (await whileWaiting("waitForSelector", { selector: ".result" }, `location = "${next}"`)).found,
    ).toBe(true);
    expect(await web.send("waitForSelector", { selector: "table", ...briefly })).toMatchObject({
      code: "timeout",
      error: 'The selector "table" did not become visible.',
    });
  });

  test("waitForReady outlasts requests and changes, and fails on a page that never rests", async () => {
    web.site.route("/slow", (_request, response) => setTimeout(() => response.end("Loaded"), 400));
    const url = web.site.page(
      `<p id="p"></p><script>fetch("/slow").then((r) => r.text()).then((text) => (p.textContent = text))</script>`,
    );
    await web.ok("goto", { url, changes: false });
    expect(await web.ok("waitForReady", { stabilityMs: 50 })).toEqual({ ready: true });
    expect(await web.value("p.textContent")).toBe("Loaded");
    await web.value("void setInterval(() => (p.textContent = Math.random()), 5)");
    expect((await web.send("waitForReady", { stabilityMs: 1200, timeout: 1.5 })).code).toBe("timeout");
  });

  test("expect checks a state, text, value or count, and fails with both sides", async () => {
    await web.open(
      `<ul><li>Tea<li>Milk</ul><p id="total">Total: <a href="/">$12</a>, paid</p><input aria-label="Quantity" value="2">`,
    );
    await web.ok("expect", { selector: "li", count: 2 });
    await web.ok("expect", { selector: "#total", text: "Total: $12, paid" });
    await web.ok("expect", { text: "Total: $12" });
    await web.ok("expect", { name: "Cheese", state: "hidden" });
    expect(await web.send("expect", { name: "Quantity", value: "3", ...briefly })).toMatchObject({
      code: "expectation_failed",
      expected: "3",
      actual: "2",
    });
  });
});
