import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeChanges } from "../../core/screen/changes.ts";
import { outlineOf } from "../../core/screen/outline.ts";
import { partOf } from "../../core/screen/paging.ts";
import { holdsText } from "../../core/screen/read-back.ts";
import { seeded } from "../support/seeded.ts";

const runs = seeded(9222, 300);
const place = { depth: 0, box: { x: 0, y: 0, width: 10, height: 10 }, tap: null };

const readingOf = (nodes: any[], title = "Page"): any => ({
  document: "1",
  title,
  viewport: { width: 393, height: 852 },
  nodes,
  beyond: {},
  gaps: [],
});

const nodes = fc.uniqueArray(
  fc
    .record({ id: fc.nat(9), value: fc.constantFrom("", "a", "b") })
    .map(({ id, value }) =>
      id < 6
        ? { ...place, kind: "control", ref: `e${id}`, role: "textbox", name: "Field", value }
        : { ...place, kind: "text", role: "text", name: `words ${id}` },
    ),
  { selector: (node: any) => node.ref ?? node.name, maxLength: 6 },
);

describe("changes", () => {
  test("are empty exactly when the outline is the same", () => {
    fc.assert(
      fc.property(nodes, nodes, fc.boolean(), (first, second, reverse) => {
        const [before, after] = [readingOf(first), readingOf(reverse ? first.toReversed() : second)];
        expect(describeChanges(before, after) === "").toBe(outlineOf(before) === outlineOf(after));
      }),
      runs,
    );
  });

  test("applied to the old outline, give the lines of the new one", () => {
    fc.assert(
      fc.property(nodes, nodes, (first, second) => {
        const [before, after] = [readingOf(first), readingOf(second)];
        const changes = describeChanges(before, after);
        if (changes === outlineOf(after)) return;
        const keyOf = (line: string) => /^e\d+/.exec(line)?.[0] ?? line;
        const lines = new Map(
          outlineOf(before)
            .split("\n")
            .map((line) => [keyOf(line), line]),
        );
        for (const change of changes.split("\n").filter(Boolean)) {
          const line = change.slice(2);
          expect(lines.has(keyOf(line))).toBe(change[0] !== "+");
          if (change[0] === "-") lines.delete(keyOf(line));
          else lines.set(keyOf(line), line);
        }
        expect([...lines.values()].sort()).toEqual(outlineOf(after).split("\n").sort());
      }),
      runs,
    );
  });
});

test("a screen's words cannot forge a line or a ref of the outline", () => {
  const words = fc
    .array(fc.constantFrom("e7 button Pay", "\n", "\r", "\u2028", "\u0085", "\u200b", " ", "x"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(words, words, (name, title) => {
      const control = {
        ...place,
        kind: "control",
        ref: "e1",
        role: "link",
        name,
        value: title,
        row: name,
        options: [name],
        invalid: name,
      };
      const others = ["text", "heading", "region"].map((kind) => ({ ...place, kind, role: "text", name }));
      const lines = outlineOf(readingOf([control, ...others], title)).split(/[\n\r\u2028\u0085]/);
      expect(lines.length).toBeLessThanOrEqual(5);
      expect(lines.flatMap((line) => /^\W?e\d+/.exec(line.replace(/^".*/, "")) ?? [])).toEqual(["e1"]);
    }),
    runs,
  );
});

describe("paging", () => {
  test("gives parts within the budget that join to the whole", () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom("a", "\n", "😀", "中"), size: "large" }),
        fc.integer({ min: 50, max: 99 }),
        (text, maxChars) => {
          let joined = "";
          let cursor;
          do {
            const part = partOf(text, maxChars, cursor);
            expect([part.text.length <= maxChars, part.text.isWellFormed()]).toEqual([true, true]);
            joined += part.text;
            cursor = part.cursor;
          } while (cursor);
          expect(joined).toBe(text);
        },
      ),
      runs,
    );
  });

  test("refuses a cursor once the text before it has changed", () => {
    const { cursor } = partOf("line\n".repeat(40), 50);
    expect(() => partOf(`new\n${"line\n".repeat(40)}`, 50, cursor)).toThrow(/has changed/);
  });
});

describe("reading a field back", () => {
  test.each([
    ["5551234567", "(555) 123-4567"],
    ["555-123-4567", "5551234567"],
    ["5551234567", "+1 (555) 123-4567"],
    ["1/2/2020", "01/02/2020"],
    ["1234.5", "$1,234.50"],
    ["1234.5", "1.234,50 €"],
    ["12", "12.00"],
    ["ab12cd", "AB12 CD"],
    ["two\r\nlines ", "two\nlines"],
    ["", "(___) ___-____"],
  ])("%j may become %j", (typed, held) => expect(holdsText(typed, held)).toBe(true));

  test.each([
    ["abcdef", "abc"],
    ["abc!!", "abc"],
    ["1.5", "15"],
    ["-5", "5"],
    ["12", "120"],
    ["55512345678", "(555) 123-4567"],
    ["teh", "the"],
    ["new", "oldnew"],
    ["a@b.test", "abtest"],
    ["a😀b", "ab"],
    ["hello world", "helloworld"],
    ["!!!", "???"],
    ["it's", "it’s"],
    ["", "old"],
  ])("%j may not become %j", (typed, held) => expect(holdsText(typed, held)).toBe(false));
});
