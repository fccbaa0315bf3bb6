// Real trees from WebDriverAgent. They are under their authors' licences, so they are kept beside the repository.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { captureApp } from "../stand-ins/wda/index.ts";
import { useNative } from "../support/native.ts";
import { capturesFolder as folder } from "./folder.ts";

const failed = "degenerate-any-tree.xml";
const captures = readdirSync(folder).filter(
  (name) => /\.(?:xml|json)$/.test(name) && !name.startsWith("simctl") && name !== failed,
);

const app = useNative();
const controlTypes =
  /^(?:Button|Cell|Link|Switch|Slider|Icon|Key|Tab|(?:Secure)?TextField|SearchField|TextView)$/;

async function show(name: string) {
  const capture = captureApp(readFileSync(join(folder, name), "utf8"));
  // Each tap moves the tree on by one character, so that no wait for a late answer follows it.
  capture.touch = () => (capture.xml += "\n");
  await app.open(app.phone.install(capture).bundleId);
  return capture.xml;
}

/** The capture's nodes, read without any of ATL's code. */
function nodesOf(xml: string) {
  const nodes: any[] = [];
  const open: any[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    const [x, y, width, height] = ["x", "y", "width", "height"].map((side) => Number(attributes[side]));
    const node = {
      ...attributes,
      type: name.replace("XCUIElementType", ""),
      x,
      y,
      width,
      height,
      parent: open.at(-1),
    };
    // A row with no label goes by its first text.
    if (node.type === "StaticText" && node.parent.type === "Cell") node.parent.label ||= attributes.label;
    open.push(node);
    if (name !== "AppiumAUT") nodes.push(node);
  });
  parser.on("closetag", () => open.pop());
  parser.write(xml).close();
  return nodes;
}

const holds = (box, { x, y }) =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
const isInside = (node, outer) => node !== undefined && (node === outer || isInside(node.parent, outer));
const plain = (text: string) =>
  text
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** A disabled chevron only decorates its row, and no finger reaches what has scrolled under a bar. */
function visibleControls(nodes: any[]) {
  const bars = nodes.filter(
    ({ type, visible }) => /^(?:NavigationBar|Toolbar|TabBar)$/.test(type) && visible === "true",
  );
  return nodes.filter((node) => {
    const centre = { x: node.x + node.width / 2, y: node.y + node.height / 2 };
    const covered = bars.some((bar) => holds(bar, centre) && !isInside(node, bar));
    const chevron = node.enabled === "false" && node.parent.type === "Cell";
    return (
      controlTypes.test(node.type) &&
      node.visible === "true" &&
      node.label?.trim() &&
      holds(nodes[0], centre) &&
      !covered &&
      !chevron
    );
  });
}

test.each(captures)(
  "%s: each visible control is outlined, found and tapped in its rectangle",
  async (name) => {
    const controls = visibleControls(nodesOf(await show(name)));
    expect(controls.length > 0).toBe(name !== "springboard-lock-screen.xml");
    const outline = await app.outline();
    for (const control of controls) {
      expect(outline).toContain(plain(control.label));
      const { elements } = await app.ok("find", { text: control.label, by: "label", action: "all" });
      const found = elements.find(({ tapX, tapY }) => tapX !== null && holds(control, { x: tapX, y: tapY }));
      expect(found, `${control.type} ${control.label}`).toBeDefined();
      if (!found.isEnabled) continue;
      const alone = controls.every(
        (other) => other.label !== control.label || holds(other, { x: found.tapX, y: found.tapY }),
      );
      const touches = app.phone.touches.length;
      await (alone
        ? app.ok("find", { text: control.label, action: "tap" })
        : app.ok("tapRef", { ref: found.ref }));
      expect(
        holds(control, app.phone.touches[touches]!.fingers[0]!.from),
        `${control.type} ${control.label}`,
      ).toBe(true);
    }
  },
);

test.each(captures)("%s: nothing invisible is offered", async (name) => {
  const nodes = nodesOf(await show(name));
  const { elements } = await app.ok("snapshot");
  const offered = elements.filter(({ isHittable }) => isHittable);
  for (const { type, label, x, y, width, height, tapX, tapY } of offered) {
    const sources = nodes.filter(
      (node) => node.x === x && node.y === y && node.width === width && node.height === height,
    );
    expect(
      sources.map(({ visible }) => visible),
      `${type} ${label}`,
    ).toContain("true");
    expect(holds(nodes[0], { x: tapX, y: tapY })).toBe(true);
  }
  expect(offered.map(({ ref }) => ref)).toEqual(
    expect.arrayContaining((await app.outline()).match(/^e\d+/gm) ?? []),
  );
});

test("a failed capture is an error, never an empty screen", async () => {
  await show(failed);
  for (const method of ["snapshot", "observe"])
    expect(await app.send(method)).toMatchObject({ code: "unreadable_screen" });
  expect(await app.send("find", { text: "a", action: "tap" })).toMatchObject({ code: "unreadable_screen" });
});

test("outlines cost at most a 25th of the XML's tokens", async ({ annotate }) => {
  const tokens = { xml: 0, outline: 0 };
  for (const name of captures) {
    tokens.xml += countTokens(await show(name));
    tokens.outline += countTokens(await app.outline());
  }
  await annotate(`${tokens.outline} tokens of outline for ${tokens.xml} of XML`);
  expect(tokens.outline * 25).toBeLessThanOrEqual(tokens.xml);
});
