/** The few GVariant shapes of the inspector socket, little-endian. Bytes that do not fit throw a RangeError. */

export interface TargetAddress {
  connection: number;
  target: number;
}

interface TargetList {
  connection: number;
  targets: { id: number; type: string }[];
}

const addressBytes = 16;

/** `(tt)`, or `(tts)` with a text. */
export function encodeAddressed({ connection, target }: TargetAddress, text?: string): Buffer {
  const bytes = Buffer.alloc(addressBytes + (text === undefined ? 0 : Buffer.byteLength(text) + 1));
  bytes.writeBigUInt64LE(BigInt(connection));
  bytes.writeBigUInt64LE(BigInt(target), 8);
  if (text) bytes.write(text, addressBytes);
  return bytes;
}

/** `(tts)` */
export function decodeAddressed(bytes: Buffer): TargetAddress & { text: string } {
  return {
    connection: Number(bytes.readBigUInt64LE()),
    target: Number(bytes.readBigUInt64LE(8)),
    text: bytes.toString("utf8", addressBytes, bytes.length - 1),
  };
}

/** An array of items of varying size ends with the offset at which each ends. These are 8-aligned. */
function itemsOf(array: Buffer): Buffer[] {
  if (array.length === 0) return [];
  const offsetBytes = array.length <= 0xff ? 1 : array.length <= 0xffff ? 2 : 4;
  const items: Buffer[] = [];
  let start = 0;
  let offsetAt = array.readUIntLE(array.length - offsetBytes, offsetBytes);
  for (; offsetAt < array.length; offsetAt += offsetBytes) {
    const end = array.readUIntLE(offsetAt, offsetBytes);
    items.push(array.subarray(start, end));
    start = Math.ceil(end / 8) * 8;
  }
  return items;
}

/** `(ta(tsssb))`, of which only each target's id and type are read. */
export function decodeTargetList(bytes: Buffer): TargetList {
  return {
    connection: Number(bytes.readBigUInt64LE()),
    targets: itemsOf(bytes.subarray(8)).map((item) => ({
      id: Number(item.readBigUInt64LE()),
      type: item.toString("utf8", 8, item.indexOf(0, 8)),
    })),
  };
}
