import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import { centreOf, contains, type Reached } from "../../core/screen/model.ts";
import type { TextEntry } from "../../core/screen/screen.ts";
import type { Runner } from "../device.ts";
import { pointIn, type Item } from "../tree/place.ts";
import { hasKeyboard } from "../tree/skim.ts";
import { isSliding } from "../tree/tree.ts";
import type { Watcher } from "./watcher.ts";

const focusWaitMs = 2000;
/** With a hardware keyboard connected, none comes up on the screen. */
const keyboardWaitMs = 700;

/** Whether `got` is `wanted` with characters missing before its end, as when keys come too fast. */
function lostKeys(got: string, wanted: string): boolean {
  let at = 0;
  for (const character of wanted) if (got.startsWith(character, at)) at += character.length;
  return at === got.length && !wanted.startsWith(got);
}

/** Keyboard focus and text entry. */
export class Typing {
  constructor(
    private readonly runner: Runner,
    private readonly watcher: Watcher,
  ) {}

  /** The field with keyboard focus, and the runner's handle on it. */
  async focused(deadline: Deadline): Promise<{ item: Item; handle: string } | undefined> {
    const active = await this.runner.focusedElement(deadline);
    if (!active) return undefined;
    const centre = centreOf(active.box);
    const { items } = await this.watcher.tree(deadline);
    const fields = items.filter(({ description, box }) => description.editable && contains(box, centre));
    const item = fields.findLast(({ tap }) => tap) ?? fields.at(-1);
    return item && { item, handle: active.handle };
  }

  /** The runner types, and reports success, even when nothing takes the keys. */
  async requireListener(deadline: Deadline): Promise<void> {
    if (hasKeyboard(await this.watcher.baseline(deadline))) return;
    if (await this.runner.focusedElement(deadline)) return;
    throw new AtlError(
      "not_actionable",
      "Nothing has keyboard focus.",
      "Give a target, or tap a field first.",
    );
  }

  /** Keys go to whatever has focus, so none is sent until this field is known to have it. Gives its handle. */
  async focus({ ref, tap }: Reached, deadline: Deadline): Promise<string> {
    const handleIfFocused = async (): Promise<string | undefined> => {
      const focused = await this.focused(deadline);
      return focused?.item === this.watcher.item(ref) ? focused.handle : undefined;
    };
    const { layers } = await this.watcher.tree(deadline);
    const already = layers.keyboard && (await handleIfFocused());
    if (already) return already;

    // The caret lands under the finger, so a field with text in it is tapped past the text's end.
    const item = this.watcher.item(ref);
    const area = item.description.value ? layers.exposed(item.element, item.box, item.scroller) : undefined;
    const end =
      area && item.element.type === "TextView"
        ? { ...area, y: area.y + area.height * 0.8, height: area.height * 0.2 }
        : area;
    const point = end ? pointIn(end, item, [0.97, 0.85, 0.7]) : tap;
    await this.watcher.disturb(() => this.runner.tap(point, {}, deadline));

    const startedAt = performance.now();
    for (;;) {
      const tree = await this.watcher.tree(deadline);
      const waitedMs = performance.now() - startedAt;
      const keyboardUp = tree.layers.keyboard !== undefined && !isSliding(tree);
      const handle = (keyboardUp || waitedMs > keyboardWaitMs) && (await handleIfFocused());
      if (handle) return handle;
      if (waitedMs > focusWaitMs) {
        throw new AtlError(
          "not_actionable",
          `${ref} did not take keyboard focus when tapped, so nothing was typed.`,
          "It may be read-only, or open a picker: look with `observe`.",
        );
      }
      await this.watcher.nextChange(keyboardWaitMs / 2, deadline);
    }
  }

  /** Gives a sentence for the caller if the text had to be entered a second time. */
  async enter(node: Reached, { text, replace }: TextEntry, deadline: Deadline): Promise<string | undefined> {
    const handle = await this.focus(node, deadline);
    const write = (clear: boolean): Promise<void> =>
      this.watcher.disturb(async () => {
        if (clear) await this.runner.clearElement(handle, deadline);
        if (text) await this.runner.typeText(text, deadline);
      });
    const { value: held = "" } = this.watcher.item(node.ref).description;
    await write(replace && held !== "");
    // Return may submit a form, and the usual wait for its outcome follows.
    if (text.includes("\n")) return undefined;

    await this.watcher.tree(deadline);
    const got = this.watcher.refs.itemOf(node.ref)?.description.value;
    if (!replace || node.secure || !got || !lostKeys(got, text)) return undefined;
    await write(true);
    return "The field lost some keys, so it was cleared and typed into again.";
  }
}
