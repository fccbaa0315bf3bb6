import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { overCli } from "../tools/atl.ts";
import type { Call } from "./interfaces.ts";
import { evaluate, open, times, type Stage, type TrialFor, type Workload } from "./stage.ts";

/** Words with a line break every so often. */
const prose = (length: number) =>
  `${times(length, (at) => `word${at}${at % 12 === 11 ? "\n" : " "}`)
    .join("")
    .slice(0, length - 1)}.`;

function entering(label: string, usual: number, callFor: (text: string) => Call): Workload {
  return {
    label,
    usual: [usual, "characters"],
    async prepare(stage, count) {
      const text = prose(count);
      await open(stage, '<label>Letter <textarea id="letter" rows="10"></textarea></label>');
      return (way) => ({
        before: () => evaluate(stage, 'letter.value = ""'),
        run: () => way.call(...callFor(text)),
        check: async () =>
          assert.ok((await evaluate(stage, "letter.value")) === text, "The field holds other text."),
      });
    },
  };
}

async function uploading(stage: Stage, files: number, bytes: number): Promise<TrialFor> {
  const paths = times(files, (at) => join(stage.folder, `upload-${at}.bin`));
  for (const path of paths) await writeFile(path, randomBytes(bytes));
  await open(stage, '<input id="picker" type="file" multiple>');
  const sizes = "Promise.all([...picker.files].map(async (file) => (await file.arrayBuffer()).byteLength))";
  return (way) => ({
    before: () => evaluate(stage, 'picker.value = ""'),
    run: () => way.call("upload", { selector: "#picker", paths }),
    check: async () =>
      assert.deepEqual(
        await evaluate(stage, sizes),
        times(files, () => bytes),
      ),
  });
}

const counter = '<button onclick="tally.value++">More</button><output id="tally">0</output>';

export const input: Workload[] = [
  entering("paste", 10_000, (text) => ["paste", { name: "Letter", text }]),
  entering("fill", 10_000, (value) => ["fill", { name: "Letter", value }]),
  entering("keys", 10, (text) => ["keys", { name: "Letter", keys: [{ text }] }]),
  {
    label: "upload, one file",
    usual: [1000, "kB"],
    prepare: (stage, count) => uploading(stage, 1, count * 1000),
  },
  {
    label: "upload, several",
    usual: [3, "files"],
    prepare: (stage, count) => uploading(stage, count, 10_000),
  },
  {
    label: "select",
    usual: [200, "options"],
    async prepare(stage, count) {
      await open(stage, `<select id="town">${times(count, (at) => `<option>Town ${at}`).join("")}</select>`);
      const value = `Town ${count - 1}`;
      return (way) => ({
        before: () => evaluate(stage, "town.selectedIndex = 0"),
        run: () => way.call("select", { selector: "#town", value }),
        check: async () => assert.equal(await evaluate(stage, "town.value"), value),
      });
    },
  },
  {
    label: "batch",
    usual: [3, "clicks"],
    async prepare(stage, count) {
      await open(stage, counter);
      return (way) => ({
        before: () => evaluate(stage, "tally.value = 0"),
        run: () => way.batch(times(count, () => ["click", { name: "More" }])),
        check: async () => assert.equal(await evaluate(stage, "tally.value"), String(count)),
      });
    },
  },
  {
    label: "atl run",
    usual: [5, "clicks"],
    async prepare({ atl, site, folder }, count) {
      let reported: unknown;
      site.route("/tally", (request, response) => response.end((reported = request.url!.split("=")[1])));
      const url = site.page(
        `${counter}<form action="/tally"><button name="count" onclick="value = tally.value">Send</button></form>`,
      );
      const steps = [`goto: ${url}`, ...times(count, () => "click: More"), "click: Send"];
      const flow = join(folder, "flow.yaml");
      await writeFile(flow, `version: 1\nsteps:\n${steps.map((step) => `  - ${step}\n`).join("")}`);
      const trial = {
        before: async () => (reported = undefined),
        run: () => overCli(atl).run(["run", flow, "--out", join(folder, "reports")]),
        check: () => assert.equal(reported, String(count)),
      };
      return (way) => (way.name.endsWith("CLI") ? trial : undefined);
    },
  },
];
