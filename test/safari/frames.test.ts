import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeFrame, FrameReader } from "../../ios/safari/link/frames.ts";
import { maxMessageBytes } from "../../ios/safari/link/link.ts";

const runs = { seed: 7, numRuns: Number(process.env.ATL_FUZZ_RUNS ?? 200) };

const leaf = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.boolean(),
  fc.nat(),
  fc.uint8Array({ maxLength: 600 }).map((bytes) => Buffer.from(bytes)),
);
const key = fc.stringMatching(/^WIR[A-Za-z]{1,20}$/);
const message = fc.record({
  __selector: fc.string(),
  __argument: fc.dictionary(key, fc.oneof(leaf, fc.dictionary(key, leaf, { maxKeys: 3 })), { maxKeys: 5 }),
});

function readInPieces(bytes: Buffer, cuts: number[]) {
  const reader = new FrameReader();
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return ends.flatMap((end, at) => reader.push(bytes.subarray(ends[at - 1] ?? 0, end)));
}

test("messages come out as they went in, wherever the stream is cut", () => {
  fc.assert(
    fc.property(fc.array(message, { maxLength: 4 }), fc.array(fc.nat()), (messages, cuts) => {
      expect(readInPieces(Buffer.concat(messages.map(encodeFrame)), cuts)).toEqual(messages);
    }),
    runs,
  );
});

test("a damaged frame is refused, or leaves the next one readable", () => {
  const next = { __selector: "next" };
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(message, damage, (sent, changes) => {
      const frame = encodeFrame(sent);
      for (const [at, byte] of changes) frame[4 + (at % (frame.length - 4))] = byte;
      let read: unknown[];
      try {
        read = new FrameReader().push(Buffer.concat([frame, encodeFrame(next)]));
      } catch (error) {
        expect(error).toBeInstanceOf(Error);
        return;
      }
      expect(read.slice(1)).toEqual([next]);
    }),
    runs,
  );
});

test("a length past the limit is refused before its body comes", () => {
  const header = Buffer.alloc(4);
  header.writeUInt32BE(maxMessageBytes + 1);
  expect(() => new FrameReader().push(header)).toThrow("past the limit");
});
