import type { FrameTree, ProtocolFrame } from "./protocol.ts";

export interface Frame {
  readonly id: string;
  /** Missing for the top frame. */
  readonly parentId?: string;
  readonly name?: string;
  /** As it was loaded; `pushState` does not change it. */
  readonly url: string;
  readonly origin: string;
  /** The page's own world in the frame's current document. It differs for each document. */
  readonly contextId?: number;
}

/** The frames of one target, cross-origin ones too. */
export class Frames {
  mainId: string | undefined;
  readonly #frames = new Map<string, ProtocolFrame>();
  readonly #contexts = new Map<string, number>();

  /** Parents come before their children. */
  list(): Frame[] {
    return [...this.#frames.values()].map(({ id, parentId, name, url, securityOrigin }) => ({
      id,
      parentId,
      name,
      url,
      origin: securityOrigin,
      contextId: this.#contexts.get(id),
    }));
  }

  contextOf(frameId: string): number | undefined {
    return this.#contexts.get(frameId);
  }

  addTree({ frame, childFrames = [] }: FrameTree): void {
    this.navigated(frame);
    for (const child of childFrames) this.addTree(child);
  }

  navigated(frame: ProtocolFrame): void {
    // A page that goes into the back-forward cache takes its frames along without detaching them.
    this.#dropChildren(frame.id);
    if (frame.parentId === undefined) this.mainId = frame.id;
    this.#frames.set(frame.id, frame);
  }

  contextCreated(frameId: string, contextId: number): void {
    this.#contexts.set(frameId, contextId);
  }

  detached(frameId: string): void {
    this.#dropChildren(frameId);
    this.#frames.delete(frameId);
    this.#contexts.delete(frameId);
  }

  #dropChildren(frameId: string): void {
    if (!this.#frames.has(frameId)) return;
    for (const { id, parentId } of this.#frames.values()) if (parentId === frameId) this.detached(id);
  }
}
