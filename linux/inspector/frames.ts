/** WebKitGTK's inspector socket carries frames: a length, a flag byte, a name, a NUL and a GVariant. */
import { FrameJoiner } from "../../core/frame-joiner.ts";

export interface Message {
  name: string;
  body: Buffer;
}

const headerBytes = 5;
const littleEndian = 1;

export function encodeFrame({ name, body }: Message): Buffer {
  const head = Buffer.alloc(headerBytes + name.length + 1);
  head.writeUInt32BE(name.length + 1 + body.length);
  head.writeUInt8(littleEndian, 4);
  head.write(name, headerBytes, "latin1");
  return Buffer.concat([head, body]);
}

export class FrameReader {
  readonly #joiner = new FrameJoiner(headerBytes, (header) => header.readUInt32BE());

  /** Gives the messages that this chunk completes. */
  read(chunk: Buffer): Message[] {
    return this.#joiner.push(chunk).map((frame) => {
      const nameEnd = frame.indexOf(0);
      return { name: frame.toString("latin1", 0, nameEnd), body: frame.subarray(nameEnd + 1) };
    });
  }
}
