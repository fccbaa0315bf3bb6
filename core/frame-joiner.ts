/** Puts length-prefixed frames together from chunks cut anywhere. */
export class FrameJoiner {
  #chunks: Buffer[] = [];
  #held = 0;
  /** Chunks are joined only once this much has come, so that a large frame is copied once. */
  #needed = 0;

  constructor(
    private readonly headerBytes: number,
    private readonly bodyLength: (header: Buffer) => number,
  ) {}

  /** The bodies of the frames that this chunk completes. */
  push(chunk: Buffer): Buffer[] {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return [];

    const bodies: Buffer[] = [];
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (;;) {
      this.#needed = this.headerBytes + (rest.length < this.headerBytes ? 0 : this.bodyLength(rest));
      if (rest.length < this.#needed) break;
      bodies.push(rest.subarray(this.headerBytes, this.#needed));
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#held = rest.length;
    return bodies;
  }
}
