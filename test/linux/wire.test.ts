import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeFrame, FrameReader } from "../../linux/inspector/frames.ts";
import { decodeAddressed, decodeTargetList, encodeAddressed } from "../../linux/inspector/gvariant.ts";
import { seeded } from "../support/seeded.ts";

const runs = seeded(7, 200);

const id = fc.maxSafeNat();
const text = (maxLength: number) => fc.string({ unit: "grapheme", maxLength, size: "max" });
const bytes = fc.uint8Array({ maxLength: 300, size: "max" }).map((array) => Buffer.from(array));

/** GLib's own bytes for each value. */
function packedByGLib(type: string, values: unknown[]): Buffer[] {
  const script = `const { GLib } = imports.gi;
    const values = JSON.parse(new TextDecoder().decode(GLib.file_get_contents("/dev/stdin")[1]));
    for (const value of values) print(GLib.base64_encode(new GLib.Variant("${type}", value).get_data_as_bytes().toArray()));`;
  const input = JSON.stringify(values);
  const lines = execFileSync("sh", ["-c", 'cat | gjs -c "$0"', script], { input, maxBuffer: Infinity });
  return String(lines)
    .trim()
    .split("\n")
    .map((line) => Buffer.from(line, "base64"));
}

describe("GVariant", () => {
  test("a message is written and read as GLib does", () => {
    const values = fc.sample(fc.tuple(id, id, text(200)), runs);
    const packed = packedByGLib("(tts)", values);
    values.forEach(([connection, target, text], index) => {
      expect(encodeAddressed({ connection, target }, text)).toEqual(packed[index]);
      expect(decodeAddressed(packed[index]!)).toEqual({ connection, target, text });
    });
  });

  test("GLib's target lists are read, with offsets of each width", () => {
    const target = fc.tuple(id, text(8), text(20), text(40), fc.boolean());
    const values = fc.sample(fc.tuple(id, fc.array(target, { maxLength: 4 })), runs);
    for (const urlLength of [...Array(40).keys()].flatMap((step) => [210 + step, 65_490 + step]))
      values.push([1, [[2, "WebPage", "", "u".repeat(urlLength), true]]]);
    expect(packedByGLib("(ta(tsssb))", values).map(decodeTargetList)).toEqual(
      values.map(([connection, targets]) => ({
        connection,
        targets: targets.map(([id, type]) => ({ id, type })),
      })),
    );
  });

  test("other bytes give a value or a RangeError", () => {
    const property = fc.property(
      bytes,
      fc.constantFrom(decodeAddressed, decodeTargetList),
      (body, decode) => {
        try {
          expect(decode(body).connection).toBeGreaterThanOrEqual(0);
        } catch (error) {
          expect(error).toBeInstanceOf(RangeError);
        }
      },
    );
    fc.assert(property, runs);
  });
});

test("frames come out whole, wherever the stream is cut", () => {
  const message = fc.record({ name: fc.stringMatching(/^[A-Za-z]{1,30}$/), body: bytes });
  const property = fc.property(
    fc.array(message),
    fc.infiniteStream(fc.integer({ min: 1, max: 400 })),
    (messages, sizes) => {
      const reader = new FrameReader();
      const read = [];
      for (let rest = Buffer.concat(messages.map(encodeFrame)); rest.length > 0;) {
        const size = sizes.next().value;
        read.push(...reader.read(rest.subarray(0, size)));
        rest = rest.subarray(size);
      }
      expect(read).toEqual(messages);
    },
  );
  fc.assert(property, runs);
});
