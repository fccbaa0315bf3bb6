import createPlist from "bplist-creator";
import { parseBuffer } from "bplist-parser";
import { maxMessageBytes } from "./link.ts";

const headerBytes = 4;

/** On webinspectord's socket, a message is its length in big-endian and then a binary plist. */
export function encodeFrame(message: Record<string, unknown>): Buffer {
  const body = createPlist(message);
  const header = Buffer.alloc(headerBytes);
  header.writeUInt32BE(body.length);
  return Buffer.concat([header, body]);
}

/** Puts messages together from chunks cut anywhere. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #held = 0;
  /** Chunks are joined only once this much has come, so that a large message is copied once. */
  #needed = headerBytes;

  /** Gives the messages that this chunk completes. Throws if the stream is not made of frames. */
  push(chunk: Buffer): unknown[] {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return [];

    const messages: unknown[] = [];
    let rest = Buffer.concat(this.#chunks);
    while (rest.length >= (this.#needed = frameLength(rest))) {
      messages.push(parseBuffer<unknown>(rest.subarray(headerBytes, this.#needed))[0]);
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#held = rest.length;
    return messages;
  }
}

function frameLength(bytes: Buffer): number {
  if (bytes.length < headerBytes) return headerBytes;
  const length = bytes.readUInt32BE();
  if (length > maxMessageBytes) {
    throw new RangeError(`a message of ${length} bytes is past the limit of ${maxMessageBytes}`);
  }
  return headerBytes + length;
}
