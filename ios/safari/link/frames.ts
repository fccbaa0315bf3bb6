import createPlist from "bplist-creator";
import { parseBuffer } from "bplist-parser";
import { FrameJoiner } from "../../../core/frame-joiner.ts";
import { maxMessageBytes } from "./link.ts";

const headerBytes = 4;

/** On webinspectord's socket, a message is its length in big-endian and then a binary plist. */
export function encodeFrame(message: Record<string, unknown>): Buffer {
  const body = createPlist(message);
  const header = Buffer.alloc(headerBytes);
  header.writeUInt32BE(body.length);
  return Buffer.concat([header, body]);
}

export class FrameReader {
  readonly #joiner = new FrameJoiner(headerBytes, bodyLength);

  /** Gives the messages that this chunk completes. Throws if the stream is not made of frames. */
  push(chunk: Buffer): unknown[] {
    return this.#joiner.push(chunk).map((body) => parseBuffer<unknown>(body)[0]);
  }
}

function bodyLength(header: Buffer): number {
  const length = header.readUInt32BE();
  if (length <= maxMessageBytes) return length;
  throw new RangeError(`a message of ${length} bytes is past the limit of ${maxMessageBytes}`);
}
