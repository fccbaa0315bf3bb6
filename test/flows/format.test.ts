import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AtlError } from "../../core/errors.ts";
import { Files } from "../../core/files.ts";
import { shardOf } from "../../flows/find-flows.ts";
import { loadFlows } from "../../flows/format/load.ts";
import { toJson } from "../../flows/format/params.ts";
import { Recording } from "../../flows/record/recording.ts";
import { hiding } from "../../flows/secrets.ts";
import { flow, workspace } from "./workspace.ts";
import { seeded } from "../support/seeded.ts";

type Sources = Record<string, string | Uint8Array>;

const fuzz = seeded(7, 150);
const fuzzTimeout = 60_000 + 100 * fuzz.numRuns;

/** Gives the function that loads a text as main.yaml, beside these files, into the calls that it would send. */
async function loader(files: Sources = {}) {
  const { folder, write } = await workspace(files);
  return async (source: Sources[string], vars = {}, env = {}) => {
    await write("main.yaml", source);
    const [loaded] = await loadFlows([join(folder, "main.yaml")], {
      vars: new Map(Object.entries<string>(vars)),
      env,
      files: new Files(folder, { confined: false }),
      localFiles: true,
    }).catch((error) => {
      error.message = error.message.replaceAll(`${folder}/`, "");
      throw error;
    });
    return loaded!.steps.map(({ on, method, params, schema }) => [on, method, toJson(params, schema)]);
  };
}

test("a step's parameters go by name or position, and take the types that the command wants", async () => {
  const load = await loader();
  const steps = ["fill: [Zip, 007]", "fill: {name: Country, value: no, timeout: 2.5}", "tap: [10, 20]"];
  expect(
    await load(flow(...steps, "check: {name: 1.10, checked: no}", "goBack", "press: Enter", "click: '#pay'")),
  ).toEqual([
    ["browser", "fill", { name: "Zip", value: "007" }],
    ["browser", "fill", { name: "Country", value: "no", timeout: 2.5 }],
    ["browser", "tap", { x: 10, y: 20 }],
    ["browser", "check", { name: "1.10", checked: false }],
    ["browser", "goBack", {}],
    ["browser", "press", { key: "Enter" }],
    ["browser", "click", { selector: "#pay" }],
  ]);
});

test("a step stays on the port of the step before, unless its command or `on` says otherwise", async () => {
  const load = await loader();
  const steps = [
    "openApp: a.b",
    "click: A",
    "goto: a.test",
    "click: B",
    "{click: C, on: native}",
    "click: D",
  ];
  expect((await load(flow(...steps))).map(([on]) => on)).toEqual(
    "native native browser browser native native".split(" "),
  );
});

test("a variable comes from `with`, then --var, then the environment, then its default", async () => {
  const load = await loader({ "parts/_type.yaml": `${flow("type: {text: '${a} ${b} ${c} ${d} $${a}'}")}` });
  const main = `${flow("{include: parts/_type.yaml, with: {a: with}}")}vars: {a: x, b: x, c: x, d: default}`;
  const env = { ATL_VAR_A: "x", ATL_VAR_B: "x", ATL_VAR_C: "env", ATL_VAR_D: "" };
  expect(await load(main, { a: "x", b: "${flag}" }, env)).toEqual([
    ["browser", "type", { text: "with ${flag} env default ${a}" }],
  ]);
});

test("a file as Windows or an old Mac saves it reads the same", async () => {
  const load = await loader();
  const clean = flow("fill: [Prénom, Zoë]", "evaluate: |\n      1 +\n      2");
  const expected = await load(clean);
  for (const saved of [
    `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    clean.replaceAll("\n", "\r"),
    `---\n${clean}`,
  ])
    expect(await load(saved)).toEqual(expected);
});

test("one secret is not looked for inside the mark of another", () => {
  expect(hiding(["s3cret", "hid", ""])("s3cret, hid")).toBe("[hidden], [hidden]");
});

describe("a mistake is named with its file and line", () => {
  const bomb = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  const doubling = Array.from({ length: 40 }, (_, n) => `  v${n + 1}: \${v${n}}\${v${n}}`);
  test.each<[string, Sources[string], RegExp]>([
    ["no version", "steps: [reload]", /main.yaml:1: A flow starts with "version: 1"/],
    ["a later version", "# new\nversion: 2\nsteps: [reload]", /main.yaml:2: .*version 1 of flows, not "2"/],
    ["an empty file", "", /main.yaml:1: A flow starts with/],
    ["a misspelled key", "version: 1\nstep:\n  - reload", /main.yaml:2: .*"step".*steps/],
    ["a misspelled command", flow("reload", "clik: Pay"), /main.yaml:4: There is no command "clik".*click/],
    ["a misspelled parameter", flow("fill:\n      name: A\n      vaule: b"), /main.yaml:5: .*"vaule".*value/],
    ["a missing parameter", flow("fill: Email"), /main.yaml:3: fill needs "value"/],
    ["a missing target", flow("click"), /main.yaml:3: click needs a target/],
    ["a wrong type", flow("tap: [left, 2]"), /main.yaml:3: tap has a bad "x"/],
    ["an unknown key", flow("press: {key: Entr}"), /main.yaml:3: .*Entr/],
    ["a ref", flow("click: {ref: e4}"), /main.yaml:3: A ref lasts for one run only/],
    ["a ref by position", flow("click: e4"), /main.yaml:3: A ref lasts for one run only/],
    [
      "a selector read as a comment",
      flow("click:\n      selector: #pay"),
      /main.yaml:4: A # starts a comment/,
    ],
    ["a value cut by a comment", flow("click: Order #12"), /main.yaml:3: A # starts a comment/],
    ["two commands", flow("click: A\n    fill: [B, c]"), /main.yaml:4: A step holds one command/],
    ["a repeated key", `${flow("reload")}steps: [goBack]`, /main.yaml:4: "steps" is given twice/],
    ["a tab", "version: 1\nsteps:\n\t- reload", /main.yaml:3: This is not valid YAML. Tabs/],
    ["a bare variable in brackets", flow("fill: [A, ${b}]"), /main.yaml:3: .*quote a text that has/],
    ["an unknown variable", flow("goto: ${site}"), /main.yaml:3: "site" has no value.*ATL_VAR_SITE/],
    [
      "a result before its step",
      flow("goto: ${u}", "{getURL: {}, save: {u: url}}"),
      /main.yaml:3: "u" has no/,
    ],
    ["a missing secret", `secrets: [pin]\n${flow("reload")}`, /main.yaml:1: "pin" has no value/],
    ["a missing app", `app: Gone.app\n${flow("reload")}`, /main.yaml:1: There is no file at Gone.app/],
    ["a missing include", flow("include: gone.yaml"), /main.yaml:3: There is no file at gone.yaml/],
    ["a fault in an include", flow("include: _bad.yaml"), /_bad.yaml:4: There is no command/],
    ["a cycle", flow("include: _loop.yaml"), /_loop.yaml:3: .*main.yaml → _loop.yaml → main.yaml/],
    ["another session", flow("switchSession: work"), /main.yaml:3: A flow cannot use switchSession/],
    ["a no-break space", flow("reload", "click:\u00a0A"), /main.yaml:4: .*no-break space/],
    ["curly quotes", flow("fill: [A, “b”]"), /main.yaml:3: Curly quotes/],
    ["a Markdown fence", `\`\`\`yaml\n${flow("reload")}`, /main.yaml:1: .*Markdown fence/],
    ["UTF-16", Buffer.from(`\ufeff${flow("reload")}`, "utf16le"), /main.yaml:1: The file is not UTF-8/],
    ["Latin-1", Buffer.from(flow("click: Café"), "latin1"), /main.yaml:3: The file is not UTF-8/],
    ["deep nesting", flow("[".repeat(50_000)), /main.yaml:\d: Values nest more than/],
    ["aliases that multiply", ["a0: &a0 x", ...bomb].join("\n"), /main.yaml:\d+: With its aliases/],
    ["variables that double", `${flow("reload")}vars:\n  v0: x\n${doubling.join("\n")}`, /:\d+: Written out/],
    ["a huge file", flow(`click: ${"x".repeat(2 ** 20)}`), /main.yaml:1: The file is over the limit/],
  ])("%s", async (_name, source, message) => {
    const load = await loader({ "_bad.yaml": flow("reload", "x"), "_loop.yaml": flow("include: main.yaml") });
    await expect(load(source)).rejects.toThrow(message);
  });
});

describe("properties", { timeout: fuzzTimeout }, () => {
  const marks = [
    ..."\n\t #:-,'\"\\[]{}&*!|>%@`?\u00a0\ufffd\u2028“”".split(""),
    "${",
    "$${",
    "${a}",
    "- ",
    ": ",
    "007",
    "no",
    "~",
  ];
  const piece = fc.oneof(fc.constantFrom(...marks), fc.string({ unit: "binary", maxLength: 2 }), fc.string());
  const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));

  test("a damaged flow loads, or is refused with a line that it has", async () => {
    const load = await loader({ "_part.yaml": flow("click: ${a}") });
    const sample = `name: All\nvars: {a: &x b, c: *x}\n${flow(
      "goto: https://shop.test/${a}",
      "fill:\n      name: Email\n      value: '${c}'",
      "http: {url: 'http://mail.test', json: {to: [1, true]}}\n    save: {code: {from: body, match: '(\\d+)'}}",
      "drag: {from: {name: A, nth: 1}, to: {x: 1, y: 2}}\n    optional: true",
      "include: _part.yaml\n    with: {a: d}",
    )}`;
    expect(await load(sample)).toHaveLength(5);
    const edit = fc.tuple(fc.nat(sample.length), fc.nat(12), piece);
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const source = edits.reduce(
        (all, [at, cut, added]) => all.slice(0, at) + added + all.slice(at + cut),
        sample,
      );
      await load(source).catch((error) => {
        expect(error).toBeInstanceOf(AtlError);
        // The loader fills in no saved result here.
        if (error.code === "not_found") return;
        const [, line] = /^Nothing ran.*\n(?:main|_part)\.yaml:(\d+): \S/.exec(error.message)!;
        expect(Number(line)).toBeLessThanOrEqual(source.split(/\r\n?|\n/).length);
      });
    });
    await fc.assert(property, fuzz);
  });

  test("any text that is recorded reads back the same", async () => {
    const load = await loader();
    const property = fc.asyncProperty(text, text, async (name, value) => {
      const recording = new Recording({ name: `a${name}`, folder: "/", start: {}, onStep() {}, onLoss() {} });
      const calls = [
        ["browser", "fill", { name: `a${name}`, value }],
        ["browser", "select", { name: "b", value: [value, name] }],
        ["browser", "evaluate", { script: `${value}1` }],
      ];
      for (const [port, method, params] of calls)
        recording.add({ type: "command", port, method, params, targets: [], success: true } as any);
      expect(await load(recording.toYaml())).toEqual(calls);
    });
    await fc.assert(property, fuzz);
  });

  test("a secret is hidden as typed, in a URL, in a form and in JSON", () => {
    const property = fc.property(text, (tail) => {
      const secret = `s3cr${tail}`;
      const echoes = [
        secret,
        encodeURIComponent(secret),
        new URLSearchParams({ p: secret }),
        JSON.stringify(secret),
      ];
      expect(hiding([secret])(echoes.join("; "))).not.toContain("s3cr");
    });
    fc.assert(property, fuzz);
  });

  test("shards hold each flow once, evenly, in whatever order the files are named", () => {
    const property = fc.property(
      fc.uniqueArray(fc.string()),
      fc.integer({ min: 1, max: 9 }),
      (names, count) => {
        const flows = names.map((file) => ({ file }));
        const shards = Array.from({ length: count }, (_, n) =>
          shardOf(n % 2 ? flows : flows.toReversed(), { index: n + 1, count }).map(({ file }) => file),
        );
        expect(shards.flat().sort()).toEqual(names.toSorted());
        expect(shards[0]!.length - shards.at(-1)!.length).toBeLessThanOrEqual(1);
      },
    );
    fc.assert(property, fuzz);
  });
});
