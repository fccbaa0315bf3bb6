import { AtlError } from "../../core/errors.ts";
import type { ScreenNode } from "../../core/screen/model.ts";
import type { PageFrame } from "./page-frame.ts";

const maxRefs = 200_000;

/** One count for all tabs and documents, so that no number ever means two things. */
let issued = 0;

function staleRef(ref: string): AtlError {
  return new AtlError(
    "stale_ref",
    `${ref} is not on this page any more.`,
    "Look again with `observe`, and use the new ref.",
  );
}

/** A tab's refs, and the key in the page that each stands for. */
export class Refs {
  readonly #refs = new Map<string, string>();
  readonly #homes = new Map<string, { frame: PageFrame; key: string }>();

  /** Turns a node's key into its ref. */
  adopt<Node extends ScreenNode>(node: Node, frame: PageFrame): Node {
    const key = node.ref;
    if (key === undefined) return node;
    const ref = this.#refs.get(key) ?? `e${++issued}`;
    this.#refs.set(key, ref);
    this.#homes.set(ref, { frame, key });
    for (const [oldKey, oldRef] of this.#refs.size > maxRefs ? this.#refs : []) {
      this.#refs.delete(oldKey);
      this.#homes.delete(oldRef);
      if (this.#refs.size <= maxRefs / 2) break;
    }
    return Object.assign(node, { ref });
  }

  find(ref: string): { frame: PageFrame; key: string } | undefined {
    return this.#homes.get(ref);
  }

  homeOf(ref: string): { frame: PageFrame; key: string } {
    const home = this.find(ref);
    if (!home) throw staleRef(ref);
    return home;
  }

  clear(): void {
    this.#refs.clear();
    this.#homes.clear();
  }
}

/** The page says what is wrong with an element as the end of a sentence; this supplies its subject. */
export async function about<T>(subject: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof AtlError) || !/^[a-z]/.test(error.message) || error.message.endsWith("."))
      throw error;
    throw error.code === "stale_ref"
      ? staleRef(subject)
      : new AtlError(error.code, `${subject} ${error.message}.`, error.hint);
  }
}
