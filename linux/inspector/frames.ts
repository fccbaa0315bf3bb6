/** WebKitGTK's inspector socket carries frames: a length, a flag byte, a name, a NUL and a GVariant. */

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

/** Puts frames together again, joining the chunks of each only once. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #held = 0;
  #needed = headerBytes;

  read(chunk: Buffer): Message[] {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return [];
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    const messages: Message[] = [];
    for (;;) {
      this.#needed = headerBytes + (rest.length < headerBytes ? 0 : rest.readUInt32BE());
      if (rest.length < this.#needed) break;
      const frame = rest.subarray(headerBytes, this.#needed);
      const nameEnd = frame.indexOf(0);
      messages.push({ name: frame.toString("latin1", 0, nameEnd), body: frame.subarray(nameEnd + 1) });
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#held = rest.length;
    return messages;
  }
}
