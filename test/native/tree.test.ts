import fc from "fast-check";
import { expect, test } from "vitest";
import { AtlError } from "../../core/errors.ts";
import { contains } from "../../core/screen/model.ts";
import { outlined, outlineOf } from "../../core/screen/outline.ts";
import { readingOf } from "../../native-server/screen/reading.ts";
import { collapse } from "../../native-server/tree/collapse.ts";
import { Layers } from "../../native-server/tree/layers.ts";
import { place } from "../../native-server/tree/place.ts";
import { parseSource } from "../../native-server/tree/parse.ts";
import { Refs } from "../../native-server/tree/refs.ts";
import { readTree } from "../../native-server/tree/tree.ts";
import { xmlOf } from "../stand-ins/wda/source.ts";
import { descendants, rect, type View } from "../stand-ins/wda/view.ts";
import { seeded } from "../support/seeded.ts";

const runs = seeded(1, 200);
const screen = rect(0, 0, 390, 844);
const secret = "s3cr3t";

const types =
  "Other Window Cell Button StaticText Image Link Switch TextField SecureTextField TextView Table ScrollView WebView NavigationBar TabBar StatusBar Keyboard Key Alert Sheet Picker PickerWheel Slider SegmentedControl ActivityIndicator Any".split(
    " ",
  );
const words = fc.option(
  fc.oneof(
    fc.constantFrom("Save", "Save as", "1", "0", "40%", " ", "x\ne1 button Pay", '<a b="&">'),
    fc.string({ unit: "grapheme", maxLength: 6 }),
  ),
  { nil: undefined, freq: 3 },
);
const between = (min: number, max: number) => fc.integer({ min, max });
const { view } = fc.letrec<{ view: View }>((tie) => ({
  view: fc
    .record({
      type: fc.constantFrom(...types),
      rect: fc.oneof(
        fc.constant(screen),
        fc.record({
          x: between(-100, 400),
          y: between(-200, 1000),
          width: between(0, 400),
          height: between(0, 300),
        }),
      ),
      label: words,
      id: words,
      value: words,
      placeholder: words,
      traits: fc.constantFrom("", "Button", "Header", "Selected", "ToggleButton"),
      visible: fc.constantFrom(true, true, true, false),
      enabled: fc.boolean(),
      accessible: fc.boolean(),
      children: fc.oneof({ maxDepth: 5 }, fc.constant([]), fc.array(tie("view"), { maxLength: 4 })),
    })
    .map((made) => (made.type === "SecureTextField" ? { ...made, value: secret } : made)),
}));
const root = fc
  .array(view, { maxLength: 6 })
  .map((children): View => ({ type: "Application", label: "App", rect: screen, children }));

const sourceOf = (tree: View) => xmlOf(tree, { excluded: [], maxDepth: Infinity, bundleId: "test.atl.fuzz" });

function read(xml: string, refs = new Refs()) {
  const tree = readTree(xml);
  refs.follow(tree);
  return { tree, reading: readingOf(tree, { scope: "screen", everyRef: true }, refs) };
}

test("any tree is parsed as it was written", () => {
  fc.assert(
    fc.property(root, (tree) => {
      const parsed = parseSource(sourceOf(tree)).elements.map(({ type, label, box }) => [type, label, box]);
      expect(parsed).toEqual(
        [tree, ...descendants(tree)].map(({ type, label = "", rect: box }) => [
          type,
          label.trim(),
          { ...box },
        ]),
      );
    }),
    runs,
  );
});

test("any tree offers only visible things, at points inside them, one to a line, with no password", () => {
  fc.assert(
    fc.property(root, (made) => {
      const { tree, reading } = read(sourceOf(made));
      for (const { tap, aim } of tree.items) {
        if (tap)
          expect([aim.visible, contains(aim.box, tap), contains(screen, tap)]).toEqual([true, true, true]);
      }
      const controls = outlined(reading).filter(({ kind }) => kind === "control");
      expect(outlineOf(reading).match(/^e\d+\b/gm) ?? []).toEqual(controls.map(({ ref }) => ref));
      expect(JSON.stringify(reading)).not.toContain(secret);
    }),
    runs,
  );
});

test("no two elements share a ref, and a screen that is read again keeps its refs", () => {
  fc.assert(
    fc.property(root, root, (first, second) => {
      const refs = new Refs();
      const refsOf = (tree: View) => read(sourceOf(tree), refs).reading.nodes.map(({ ref }) => ref);
      refsOf(first);
      const changed = { ...first, children: [...first.children!.slice(1), ...second.children!] };
      const given = refsOf(changed);
      expect(new Set(given).size).toBe(given.length);
      expect(refsOf(changed)).toEqual(given);
    }),
    runs,
  );
});

test("damaged XML is read or called unreadable, and XML that is cut short is never read", () => {
  const failureOf = (xml: string) => {
    try {
      return void outlineOf(read(xml).reading);
    } catch (error) {
      return error instanceof AtlError ? error.code : error;
    }
  };
  fc.assert(
    fc.property(root, fc.nat(), fc.nat(40), fc.string(), (tree, spot, lost, added) => {
      const xml = sourceOf(tree).trimEnd();
      const at = spot % xml.length;
      expect([undefined, "unreadable_screen"]).toContain(
        failureOf(xml.slice(0, at) + added + xml.slice(at + lost)),
      );
      expect(failureOf(xml.slice(0, at))).toBe("unreadable_screen");
    }),
    runs,
  );
  const whole = sourceOf({ type: "Application", rect: screen, children: [{ type: "Cell", rect: screen }] });
  expect(failureOf(whole.replace("</XCUIElementTypeApplication", "</XCUIElementTypeCell"))).toBe(
    "unreadable_screen",
  );
  expect(failureOf("<XCUIElementTypeOther>".repeat(100_000))).toBe("unreadable_screen");
});

test.each(["Toolbar", "StatusBar"])("the work of placing grows no faster than scrollers and %ss", (type) => {
  /** How often one element's place in the tree is compared with another's. */
  function comparisons(count: number) {
    const row = { type: "Button", label: "Row", rect: rect(0, 300, 390, 44) };
    const pair = [
      { type: "ScrollView", rect: screen, children: [row] },
      { type, rect: rect(0, 200, 20, 20) },
    ];
    const bar = { type: "NavigationBar", rect: rect(0, 47, 390, 44) };
    const children = [...Array.from({ length: count }, () => pair).flat(), bar];
    const source = parseSource(sourceOf({ type: "Application", rect: screen, children }));
    let reads = 0;
    for (const element of source.elements) {
      const { index } = element;
      Object.defineProperty(element, "index", { get: () => ((reads += 1), index) });
    }
    const layers = new Layers(source);
    expect(place(collapse(source.root), layers).filter(({ tap }) => tap)).toHaveLength(count);
    expect(layers.areaOf(layers.scrollers[0])).toMatchObject({ y: 91 });
    return reads;
  }
  expect(comparisons(1000)).toBeLessThanOrEqual(11 * comparisons(100));
});
