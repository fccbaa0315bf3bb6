import { shorten } from "../../core/screen/text.ts";

/** The start of a text, as a copy: a mere slice would keep the whole text in memory. */
export function keptStart(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : Buffer.from(shorten(text, maxChars)).toString();
}

/** Keeps the newest entries that fit both a count and a total size. */
export class BoundedLog<Entry> {
  /** How many entries have made room for newer ones. */
  dropped = 0;
  readonly #sizes = new Map<Entry, number>();
  #size = 0;

  constructor(
    private readonly maxEntries: number,
    private readonly maxSize: number,
  ) {}

  /** Oldest first. */
  get entries(): Entry[] {
    return [...this.#sizes.keys()];
  }

  has(entry: Entry): boolean {
    return this.#sizes.has(entry);
  }

  add(entry: Entry, size: number): void {
    this.#sizes.set(entry, 0);
    this.grow(entry, size);
  }

  /** Counts what was added to an entry, if it is still kept. */
  grow(entry: Entry, by: number): void {
    const size = this.#sizes.get(entry);
    if (size === undefined) return;
    this.#sizes.set(entry, size + by);
    this.#size += by;
    for (const [oldest, freed] of this.#sizes) {
      if (this.#sizes.size <= this.maxEntries && this.#size <= this.maxSize) break;
      this.#sizes.delete(oldest);
      this.#size -= freed;
      this.dropped += 1;
    }
  }

  clear(): void {
    this.#sizes.clear();
    this.#size = 0;
    this.dropped = 0;
  }
}
