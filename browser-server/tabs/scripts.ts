import type { AtlError } from "../../core/errors.ts";
import { awaitBeside, evaluateOn } from "../inspector/evaluate.ts";
import type { Frame } from "../inspector/frames.ts";
import { DocumentGone, GoneBeforeScript, type Target } from "../inspector/target.ts";
import type { Attachment } from "./attachment.ts";

export interface EvaluateOptions {
  /** The top frame when left out. */
  frame?: Frame;
  userGesture?: boolean;
  /** It only waits, so there is no need to hear that it has begun, which costs a round trip. */
  waits?: boolean;
}

/** A tab's scripts under way. WebKit never answers for a promise whose document has gone, so they are ended here. */
export class Scripts {
  /** How to reject each, with its frame unless that is the top one. */
  readonly #running = new Map<(error: AtlError) => void, Frame | undefined>();

  /** An object of the top document's, once it has been asked for. */
  #anchor: { target: Target; objectId?: string } | undefined;

  constructor(private readonly attachment: Attachment) {}

  /** Throws at once if the frame has gone. */
  run(target: Target, expression: string, options: EvaluateOptions): Promise<unknown> {
    const frame = options.frame?.parentId === undefined ? undefined : options.frame;
    if (frame && !this.#isLive(frame)) throw new DocumentGone();
    const params = { expression, contextId: frame?.contextId, emulateUserGesture: options.userGesture };
    const anchor = options.waits && !frame ? this.#anchorIn(target) : undefined;
    let begun = false;
    return new Promise((resolve, reject) => {
      this.#running.set(reject, frame);
      const value = anchor
        ? awaitBeside(target, anchor, expression)
        : evaluateOn(target, params, () => (begun = true));
      void value.then(resolve, reject).finally(() => this.#running.delete(reject));
    }).catch((error: unknown) => {
      // A script can remove its own frame at once, but the top document only after it has returned.
      throw error instanceof DocumentGone && !begun && !frame ? new GoneBeforeScript() : error;
    });
  }

  documentChanged(): void {
    this.#anchor = undefined;
    this.#abandon(() => true);
  }

  framesChanged(): void {
    this.#abandon((frame) => frame !== undefined && !this.#isLive(frame));
  }

  #anchorIn(target: Target): string | undefined {
    if (this.#anchor?.target === target) return this.#anchor.objectId;
    const anchor = (this.#anchor = { target, objectId: undefined as string | undefined });
    target.call(
      "Runtime.evaluate",
      { expression: "({})" },
      ({ result }) => (anchor.objectId = result.objectId),
    );
    return undefined;
  }

  #isLive({ id, contextId }: Frame): boolean {
    const { target } = this.attachment;
    const live = target && this.attachment.framesOf(target).contextOf(id);
    return contextId !== undefined && live === contextId;
  }

  #abandon(isGone: (frame: Frame | undefined) => boolean): void {
    for (const [reject, frame] of this.#running) {
      if (!isGone(frame)) continue;
      this.#running.delete(reject);
      reject(new DocumentGone());
    }
  }
}
