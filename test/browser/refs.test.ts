import fc from "fast-check";
import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { refOf } from "../support/outline.ts";
import { seeded } from "../support/seeded.ts";

const web = useBrowser();

/** A list that renders in the three ways that frameworks do. Its markup does not give the item away. */
const list = `<ul id="list"></ul><script>
  const shapes = {
    named: (name) => "<button>" + name + "</button>",
    beside: (name) => "<span>" + name + "</span> <button>Delete</button>",
    status: (name, at) => "<span>" + ["Open", "Shut", "Held"][at % 3] + "</span> <span>" + name + "</span> <button>Delete</button>",
    numbered: (name, at) => "<span>" + (at + 1) + "</span> <span>Order</span> <span>" + name + "</span> <button>Delete</button>",
  };
  const texts = (node) => node.nodeType === 3 ? [node] : [...node.childNodes].flatMap(texts);
  function render(shape, names, how) {
    const old = [...list.children];
    const rows = names.map((name, at) => {
      const fresh = Object.assign(document.createElement("li"), { innerHTML: shapes[shape](name, at) });
      const row = (how === "keyed" ? old.find((it) => it.item === name) : how === "reused" && old[at]) || fresh;
      texts(row).forEach((text, index) => (text.data = texts(fresh)[index].data));
      return Object.assign(row, { item: name });
    });
    list.replaceChildren(...rows);
  }
  onclick = (event) => (clicked = event.target.closest("li").item);
</script>`;

const names = ["Milk", "Milk 2", "Eggs", "Tea", "Rice", "Jam", "Oats"];
const order = fc.shuffledSubarray(names, { minLength: 1 });
const step = fc.record({
  items: order,
  how: fc.constantFrom("fresh", "keyed", "reused"),
  looks: fc.boolean(),
});

test("through any re-rendering, a ref acts on its own item, and is stale only if that has been away", async () => {
  await web.open(list);
  const render = (...args: unknown[]) => web.value(`render(...${JSON.stringify(args)})`);
  const property = fc.asyncProperty(
    fc.constantFrom("named", "beside", "status", "numbered"),
    order,
    fc.array(step, { minLength: 1, maxLength: 3 }),
    async (shape, first, steps) => {
      await render(shape, first, "fresh");
      const { elements } = await web.ok("querySelectorAll", { selector: "button" });
      for (const { items, how, looks } of steps) {
        await render(shape, items, how);
        if (looks) await web.ok("observe");
      }
      for (const [at, item] of first.entries()) {
        const reply = await web.send("click", { ref: elements[at].ref, input: "dom", changes: false });
        if (reply.success) expect(await web.value("clicked")).toBe(item);
        else expect(reply.code).toBe("stale_ref");
        // A row whose words depend on its position cannot be followed by them.
        if ((shape === "named" || shape === "beside") && steps.every(({ items }) => items.includes(item)))
          expect(reply.success).toBe(true);
      }
    },
  );
  await fc.assert(property, seeded(4, 25));
});

test("a ref stays with a control whose words or state change", async () => {
  const { outline } = await web.open(`<ul>
    <li>Song <span>0:00</span> <button id="play" onclick="this.textContent = this.textContent === 'Play' ? 'Pause' : 'Play'; this.previousElementSibling.textContent += '1'">Play</button>
    <li>Poem <span>0:00</span> <button>Play</button></ul>`);
  const ref = refOf(outline, "Play (Song)");
  expect((await web.ok("click", { ref })).changes).toContain(`~ ${ref} button Pause`);
  await web.ok("click", { ref });
  expect(await web.value("play.textContent")).toBe("Play");
});

test("a ref stays with a field as messages come and go, and with a row whose status changes", async () => {
  const group = (name: string) =>
    `<div><input placeholder="${name}" oninput="this.nextSibling.textContent = this.value.length < 3 ? 'Too short' : ''"><b></b></div>`;
  const row = (name: string) =>
    `<li><input type="checkbox" onchange="this.nextSibling.textContent = 'Done'"><b>Pending</b> <i>${name}</i>`;
  const { outline } = await web.open(
    `${group("City")}${group("Street")}<ul>${row("Milk")}${row("Eggs")}</ul>`,
  );
  for (const value of ["a", "abc", "b"])
    for (const name of ["City", "Street"])
      expect((await web.ok("fill", { ref: refOf(outline, name), value })).verified).toBe(true);
  expect((await web.ok("check", { ref: refOf(outline, "Eggs") })).verified).toBe(true);
});

test("a ref follows its row as a virtual list recycles nodes, and is stale once the row is not made", async () => {
  const row = `<div style="position:absolute"><span></span> <button>Delete</button></div>`;
  const { outline } = await web.open(`<div id="pane" style="height:400px;overflow:auto" onscroll="draw()">
    <div id="list" style="height:30000px;position:relative">${row.repeat(16)}</div></div><script>
    draw = () => [...list.children].forEach((row, at) => {
      const index = Math.floor(pane.scrollTop / 30) + at;
      row.style.top = index * 30 + "px";
      row.firstChild.textContent = "Row " + index;
    });
    draw();
    onclick = (event) => (clicked = event.target.parentNode.firstChild.textContent)</script>`);
  const ref = refOf(outline, "Row 10");
  await web.ok("scroll", { direction: "down", distance: 90, selector: "#pane" });
  await web.ok("click", { ref });
  expect(await web.value("clicked")).toBe("Row 10");
  await web.ok("scroll", { direction: "down", distance: 900, selector: "#pane" });
  expect((await web.send("click", { ref })).code).toBe("stale_ref");
});

test("of rows that read the same, a ref never passes to the twin", async () => {
  const { outline } = await web.open(`<ul id="list">${"<li>Milk <button>Delete</button>".repeat(2)}</ul>`);
  const ref = refOf(outline, "Delete");
  await web.value("list.innerHTML = '<li>Milk <button>Delete</button>'");
  expect((await web.send("click", { ref })).code).toBe("stale_ref");
});

test("a ref from an earlier page is stale, even where the new page looks the same", async () => {
  const ref = refOf((await web.open("<button>Pay</button>")).outline, "Pay");
  await web.ok("reload");
  expect((await web.send("click", { ref })).code).toBe("stale_ref");
});
