/** Ways in which browser tools report success for something that did not happen, or hide what did. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { briefly, linesOf, refOf } from "../support/outline.ts";

const web = useBrowser();

describe("a field that cannot be filled", () => {
  test.each([
    ["disabled", `<input id="f" aria-label="City" disabled>`, "is disabled"],
    [
      "in a disabled fieldset",
      `<fieldset disabled><input id="f" aria-label="City"></fieldset>`,
      "is disabled",
    ],
    ["read-only", `<input id="f" aria-label="City" readonly>`, "is read-only"],
    [
      "behind a modal",
      `<input id="f" aria-label="City"><div style="position:fixed;inset:0;background:#0008" role="dialog" aria-label="Cookies">Hello</div>`,
      'is covered by dialog "Cookies"',
    ],
  ])("because it is %s is not_actionable, with the cause", async (_why, html, cause) => {
    await web.open(html);
    const reply = await web.send("fill", { name: "City", value: "Oslo", ...briefly });
    expect(reply).toMatchObject({ code: "not_actionable", error: expect.stringContaining(cause) });
    expect([reply.mayHaveActed, await web.value("f.value")]).toEqual([undefined, ""]);
  });
});

describe("a value that the field drops", () => {
  test.each([
    [`type="date" value="2020-01-02"`, "31/12/2024"],
    [`type="number"`, "twelve"],
    [`type="number"`, "12 kg"],
    [`maxlength="3"`, "abcdef"],
    [`type="range" max="10"`, "50"],
    [`oninput="this.value = 'kept'"`, "mine"],
  ])("is value_rejected, with what it holds: %s, %s", async (attributes, value) => {
    await web.open(`<input id="f" aria-label="Field" ${attributes}>`);
    const reply = await web.send("fill", { name: "Field", value });
    expect(reply).toMatchObject({ code: "value_rejected", value: await web.value("f.value") });
  });

  test("is not one that a mask reformats", async () => {
    await web.open(
      `<input id="f" aria-label="Card" oninput="this.value = this.value.replace(/\\D/g, '').replace(/(....)(?=.)/g, '$1 ')">`,
    );
    expect(await web.ok("fill", { name: "Card", value: "4242424242424242" })).toMatchObject({
      verified: true,
      value: "4242 4242 4242 4242",
    });
    expect(await web.value("f.value")).toBe("4242 4242 4242 4242");
  });
});

test("a box whose handler refuses is value_rejected, at once or a moment later", async () => {
  await web.open(`<label><input type="checkbox" id="now" onclick="return false">Now</label>
    <label><input type="checkbox" id="later" onchange="setTimeout(() => this.checked = false, 100)">Later</label>`);
  for (const name of ["Now", "Later"])
    expect((await web.send("check", { name })).code).toBe("value_rejected");
  expect(await web.value("[now.checked, later.checked]")).toEqual([false, false]);
});

describe("a ref into a list that was rendered again", () => {
  const list = (render: string) => `<ul id="list"></ul><script>
    items = ["Milk", "Eggs", "Tea"];
    const row = (item) => "<span>" + item + "</span> <button onclick='drop(this)'>Delete</button>";
    drop = (button) => { items.splice(items.indexOf(button.parentNode.firstChild.textContent), 1); render() };
    render = () => { ${render} };
    list.innerHTML = items.map((item) => "<li>" + row(item)).join("");
  </script>`;

  test.each([
    ["with new nodes", `list.innerHTML = items.map((item) => "<li>" + row(item)).join("")`],
    [
      "by reusing its nodes for other items",
      `[...list.children].forEach((li, at) => at < items.length ? li.firstChild.textContent = items[at] : li.remove())`,
    ],
  ])("%s acts on the same item, or is stale_ref", async (_how, render) => {
    const { outline } = await web.open(list(render));
    const [milk, eggs] = [refOf(outline, "Delete (Milk)"), refOf(outline, "Delete (Eggs)")];
    await web.ok("click", { ref: milk });
    expect((await web.send("click", { ref: milk })).code).toBe("stale_ref");
    await web.ok("click", { ref: eggs });
    expect(await web.value("items")).toEqual(["Tea"]);
  });
});

test.each([
  [
    "its own label",
    `<div style="position:relative"><input type="checkbox" id="box" style="position:absolute;z-index:-1;opacity:0">
     <label for="box" style="display:block;padding-left:24px">Agree</label></div>`,
  ],
  [
    "a styled box",
    `<span style="position:relative;display:inline-block"><input type="checkbox" id="box" aria-label="Agree" style="opacity:0">
     <i style="position:absolute;inset:0;background:#ccc" onclick="box.click()"></i></span>`,
  ],
  ["a label that stands in for it", `<label><input type="checkbox" id="box" hidden><b>Agree</b></label>`],
])("a control under %s is clicked", async (_what, html) => {
  const { outline } = await web.open(html);
  await web.ok("click", { ref: refOf(outline, "checkbox Agree") });
  expect(await web.value("box.checked")).toBe(true);
});

test("an inner scroller is scrolled, and the reply has the distance", async () => {
  await web.open(`<body style="margin:0;height:100vh;overflow:hidden"><header style="height:60px">Inbox</header>
    <main id="pane" style="height:calc(100vh - 60px);overflow:auto"><div style="height:3000px"></div><p>The end</p></main>`);
  const { moved } = await web.ok("scroll", { direction: "down" });
  expect(moved).toBeGreaterThan(300);
  expect(await web.value("pane.scrollTop")).toBe(moved);
  expect((await web.ok("scroll", { direction: "bottom" })).changes).toContain("The end");
  expect(await web.ok("scroll", { direction: "down" })).toMatchObject({
    moved: 0,
    changes: expect.stringContaining("Nothing scrolled"),
  });
});

describe("a look lists only what a person can reach", () => {
  const page = `<button>Behind</button><p style="margin-top:2000px"><a href="/far">Far behind</a></p>`;

  test.each([
    ["a dialog element", `<dialog id="d"><button>Close</button></dialog><script>d.showModal()</script>`],
    [
      "a dialog that scrolls with the page",
      `<div style="position:fixed;inset:0;background:#0008"></div>
       <div style="position:absolute;top:200px;left:0;width:300px;height:300px;background:#fff"><button>Close</button></div>`,
    ],
    [
      "a drawn modal",
      `<div style="position:fixed;inset:0;background:#0008"></div>
       <div style="position:fixed;top:40%;left:20%;background:#fff"><button>Close</button></div>`,
    ],
  ])("under %s", async (_what, modal) => {
    await web.open(page + modal);
    for (const scope of ["screen", "page"]) {
      const { outline } = await web.ok("observe", { scope });
      expect(outline).toContain("button Close");
      expect(outline).not.toMatch(/behind/i);
    }
  });

  test.each([
    "position:fixed;top:0;left:0;width:200px;transform:translateX(-100%)",
    "position:fixed;top:0;right:-200px;width:200px",
    "position:absolute;left:-9999px",
    "height:0;overflow:hidden",
    "visibility:hidden",
    "position:fixed;opacity:0;pointer-events:none",
  ])("beside a drawer that is shut by %s", async (style) => {
    await web.open(`<button>Menu</button><nav style="${style}">Drawer <a href="/in">Drawer link</a></nav>`);
    for (const scope of ["screen", "page"]) {
      const { outline } = await web.ok("observe", { scope });
      expect(linesOf(outline)).toEqual(["button Menu"]);
    }
  });
});

describe("a submit that goes wrong says so in changes", () => {
  async function changesAfter(form: string) {
    await web.open(`${form}<button>Send</button></form>`);
    return (await web.ok("click", { name: "Send" })).changes;
  }

  test("when validation fails", async () => {
    const changes = await changesAfter(`<form><input id="f" aria-label="Email" required>`);
    expect(changes).toContain(`textbox "Email" is invalid: ${await web.value("f.validationMessage")}`);
  });

  test("when its handler throws, now or later", async () => {
    expect(await changesAfter(`<form onsubmit="event.preventDefault(); missing.call()">`)).toMatch(
      /^! Uncaught ReferenceError: .*missing/,
    );
    expect(
      await changesAfter(`<form onsubmit="event.preventDefault(); Promise.reject(new Error('No cart'))">`),
    ).toContain("No cart");
  });

  test("when its request or its next page gets a 404", async () => {
    expect(
      await changesAfter(`<form onsubmit="event.preventDefault(); fetch('/gone', { method: 'POST' })">`),
    ).toBe("! POST /gone gave HTTP 404.");
    expect(await changesAfter(`<form action="/gone">`)).toMatch(/HTTP 404[^]*No such page/);
  });
});

test("uploading a file that does not exist is not_found", async () => {
  await web.open(`<input type="file" id="f" aria-label="Photo">`);
  const reply = await web.send("upload", { name: "Photo", paths: [join(web.atl.home, "none.png")] });
  expect([reply.code, await web.value("f.files.length")]).toEqual(["not_found", 0]);
});

test("an alert ends the action with its text, and blocks other commands until it is answered", async () => {
  await web.open(`<button onclick="answer = confirm('Delete it?'); this.after('Done')">Delete</button>`);
  expect((await web.ok("click", { name: "Delete" })).changes).toContain('confirm dialog: "Delete it?"');
  for (const [method, params] of [
    ["observe"],
    ["evaluate", { script: "1" }],
    ["click", { name: "Delete" }],
  ] as const)
    expect((await web.send(method, params)).code).toBe("dialog_open");
  expect((await web.ok("dialog", { action: "accept" })).changes).toBe("+ Done");
  expect(await web.value("answer")).toBe(true);
});

test("a password is masked everywhere", async () => {
  const password = "s3cret-horse";
  await web.open(`<form action="${web.site.page("Welcome")}">
    <input type="password" id="pw" name="pw" aria-label="Password" oninput="this.setAttribute('value', this.value)">
    <button type="button" onclick="pw.type = 'text'">Show</button>
    <button type="button" onclick="throw new Error('Wrong: ' + pw.value)">Throw</button>
    <button type="button" onclick="alert('Wrong: ' + pw.value)">Alert</button><button>Sign in</button></form>`);
  const replies = [await web.send("fill", { name: "Password", value: password })];
  expect(await web.value("pw.value")).toBe(password);
  replies.push(await web.send("evaluate", { script: "throw new Error(pw.value)" }));
  const field = { selector: "#pw" };
  const looks = [
    ...["observe", "snapshot", "markElements", "captureLight", "getDOMSnapshot", "content"].map((method) => [
      method,
    ]),
    ...["inspect", "querySelector", "querySelectorAll"].map((method) => [method, field]),
    ["find", { text: "Password" }],
  ];
  for (const [method, params] of [
    ...looks,
    ["click", { name: "Show" }],
    ...looks,
    ["click", { name: "Throw" }],
    ["click", { name: "Alert" }],
    ["dialog"],
    ["dialog", { action: "accept" }],
    ["click", { name: "Sign in" }],
    ["observe"],
    ["getURL"],
    ["listTabs"],
  ] as [string, object][]) {
    replies.push({ method, ...(await web.ok(method, params)) });
  }
  expect(replies.filter((reply) => JSON.stringify(reply).includes(password))).toEqual([]);
  expect(replies[2].outline).toContain("textbox Password = •••");
});

test.each([
  [
    "list",
    (rows: string[]) =>
      `<ul>${rows.map((row) => `<li><input type="checkbox"> ${row} <button>Delete</button>`).join("")}</ul>`,
  ],
  [
    "table",
    (rows: string[]) =>
      `<table>${rows.map((row) => `<tr><td><input type="checkbox"><td>Open<td>A long subject that is just the same in every row<td>${row}<td><button>Delete</button>`).join("")}</table>`,
  ],
  [
    "stack of divs",
    (rows: string[]) =>
      rows
        .map((row) => `<div><input type="checkbox"><span>${row}</span><button>Delete</button></div>`)
        .join(""),
  ],
])("each of twenty rows of a %s says which it is", async (_kind, render) => {
  const rows = Array.from({ length: 20 }, (_, at) => `Order ${at + 1}`);
  await web.open(
    `${render(rows)}<script>onclick = ({ target }) => (hit = target.closest("li,tr,div").innerText)</script>`,
  );
  const { outline } = await web.ok("observe", { scope: "page", interactiveOnly: true });
  const lines = outline.split("\n").slice(1);
  expect(lines).toEqual(
    rows.flatMap((row) =>
      ["checkbox", "button Delete"].map((control) => expect.stringMatching(`${control} \\(.*${row}\\)$`)),
    ),
  );
  await web.ok("click", { name: "Delete", row: "Order 12" });
  expect(await web.value("hit")).toContain("Order 12");
  expect((await web.send("click", { name: "Delete" })).code).toBe("ambiguous");
});

test("an icon font's glyph gives way to a title, a label or a class", async () => {
  const { outline } =
    await web.open(`<button title="Print">&#xf02f;</button><button aria-label="Close">&#xf00d;</button>
    <button><i class="fas fa-trash-alt">&#xf2ed;</i></button><button><span class="material-icons">settings</span></button>
    <a href="/cart"><svg width="20" height="20"><use href="#icon-cart"/></svg></a>`);
  expect(linesOf(outline)).toEqual([
    "button Print",
    "button Close",
    "button trash alt",
    "button settings",
    "link cart",
  ]);
});

test("a navigation's reply has the new outline, with what the page fetched as it loaded", async () => {
  web.site.route("/name", (_request, response) => setTimeout(() => response.end("Ada"), 100));
  const next = web.site.page(
    `<title>Next</title><h1 id="h">Loading</h1><script>fetch("/name").then((r) => r.text()).then((name) => (h.textContent = name))</script>`,
  );
  expect((await web.ok("goto", { url: next })).outline).toContain("# Ada");
  await web.open(`<a href="${next}">Go</a>`);
  expect((await web.ok("click", { name: "Go" })).changes).toMatch(/^Next \| .*\n# Ada$/);
});
