import { EventEmitter } from "node:events";

/**
 * Which inspector target is which of the host's pages. Both are numbered in order of creation, but
 * other things, such as service workers, may take target numbers too.
 */
export class TargetIds extends EventEmitter<{ paired: [] }> {
  readonly #targets = new Map<number, number>();
  readonly #unpaired = new Set<number>();
  #listed: number[] = [];
  #latest = { page: 0, target: 0 };

  targetOf(page: number): number | undefined {
    return this.#targets.get(page);
  }

  opened(page: number): void {
    this.#unpaired.add(page);
    this.#pair();
  }

  closed(page: number): void {
    this.#targets.delete(page);
    this.#unpaired.delete(page);
    this.#pair();
  }

  /** Takes the targets that are pages. */
  listed(targets: number[]): void {
    this.#listed = targets.toSorted((a, b) => a - b);
    this.#pair();
  }

  /** The two sources lag behind each other, so nothing is paired until they agree on how many are new. */
  #pair(): void {
    const pages = [...this.#unpaired];
    const lowest = this.#latest.target + (pages[0] ?? Infinity) - this.#latest.page;
    const targets = this.#listed.filter((target) => target >= lowest);
    if (targets.length !== pages.length) return;
    pages.forEach((page, index) => {
      this.#latest = { page, target: targets[index] ?? 0 };
      this.#targets.set(page, this.#latest.target);
    });
    this.#unpaired.clear();
    this.emit("paired");
  }
}
