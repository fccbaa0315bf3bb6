import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Files } from "../core/files.ts";

/** A Grid session writes to a folder of its own. It reads from there, or else from the node's shared one. */
export class SessionFiles extends Files {
  readonly #folder: string;
  readonly #shared: Files;

  constructor(home: string, sessionId: string) {
    const folder = join(home, "grid", sessionId);
    super(home, { confined: true, folder });
    this.#folder = folder;
    this.#shared = new Files(home, { confined: true });
  }

  override existing(path: string): Promise<string> {
    return super.existing(path).catch(() => this.#shared.existing(path));
  }

  override read(path: string): Promise<Buffer> {
    return super.existing(path).then(
      () => super.read(path),
      () => this.#shared.read(path),
    );
  }

  remove(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }
}
