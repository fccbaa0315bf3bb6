import assert from "node:assert/strict";
import { execa } from "execa";
import sharp from "sharp";
import type { Call, Reply } from "./interfaces.ts";
import { evaluate, open, shows, showsAll, times, type Workload } from "./stage.ts";

const productHeight = 120;
const whole = { maxChars: 100_000_000 };

const product = (at: number) => `
  <article style="height:${productHeight}px; overflow:hidden; background:hsl(${at * 37} 60% 94%)">
    <h3><a href="/product/${at}">Product ${at}</a></h3>
    <p>A <b>sturdy</b> thing in ${at % 7} colours, from <i>$${at}.50</i>.</p>
    <table><tr><th>Weight<th>Stock<tr><td>${at * 3} g<td>${at % 40}</table>
    <label>Amount <input size="3" value="1"></label> <button>Add</button>
  </article>`;

const catalogue = (count: number) =>
  `<title>Catalogue</title><style>* { margin: 0; font-size: 13px }</style><main>${times(count, product).join("")}</main>`;

const listsEach = (reply: Reply, count: number) => showsAll(reply.text(), /Product (\d+)/g, count);

async function coversPage(reply: Reply, count: number) {
  const { width, height } = await sharp(await reply.file()).metadata();
  assert.ok(
    Math.abs(height / width - (count * productHeight) / 393) < 0.02 * count,
    `It is ${width} by ${height}.`,
  );
}

async function printsEach(reply: Reply, count: number) {
  const { stdout } = await execa("pdftotext", ["-", "-"], { input: await reply.file() });
  showsAll(stdout, /Product (\d+)/g, count);
}

/** The page changes before each call, so that no earlier reading of it serves. */
function onCatalogue(
  label: string,
  call: Call,
  check: (reply: Reply, count: number) => unknown = listsEach,
): Workload {
  return {
    label,
    usual: [30, "products"],
    async prepare(stage, count) {
      await open(stage, catalogue(count));
      return (way) => ({
        before: () => evaluate(stage, 'document.querySelector("b").textContent = Math.random().toFixed(4)'),
        run: () => way.call(...call),
        check: (reply) => check(reply, count),
      });
    },
  };
}

export const reading: Workload[] = [
  onCatalogue("captureForVision", ["captureForVision"], printsEach),
  onCatalogue("screenshot, full page", ["screenshot", { fullPage: true }], coversPage),
  onCatalogue(
    "screenshot, full page with marks",
    ["screenshot", { fullPage: true, marks: true }],
    (reply, count) => {
      listsEach(reply, count);
      return coversPage(reply, count);
    },
  ),
  onCatalogue("captureJPEG, full page", ["captureJPEG", { fullPage: true }], coversPage),
  onCatalogue("markAll", ["markAll"]),
  onCatalogue("snapshot", ["snapshot"]),
  onCatalogue("captureLight", ["captureLight"]),
  onCatalogue("content, Markdown", ["content", whole]),
  onCatalogue("getDOMSnapshot", ["getDOMSnapshot"]),
  onCatalogue("querySelectorAll", ["querySelectorAll", { selector: "a" }]),
  onCatalogue("find, all", ["find", { text: "Product", action: "all" }]),
  {
    label: "readURL",
    usual: [30, "products"],
    async prepare({ site }, count) {
      const url = site.page(catalogue(count));
      return (way) => ({
        run: () => way.call("readURL", { url, ...whole }),
        check: (reply) => listsEach(reply, count),
      });
    },
  },
  {
    label: "evaluate, a long result",
    usual: [1000, "objects"],
    async prepare(stage, count) {
      await open(stage, "<h1>Script</h1>");
      const script = `Array.from({ length: ${count} }, (_, id) => ({ id, name: "Row " + id }))`;
      return (way) => ({
        run: () => way.call("evaluate", { script }),
        check: (reply) => shows(reply, `"Row ${count - 1}"`),
      });
    },
  },
];
