import { z } from "zod";
import { nothing } from "../../core/command.ts";
import { AtlError } from "../../core/errors.ts";
import { fold } from "../../core/screen/text.ts";
import { ancestorOf } from "../tree/element.ts";
import type { Item } from "../tree/place.ts";
import type { Tree } from "../tree/tree.ts";
import { defineAction } from "./define.ts";

/** By label or identifier, best first. Keys such as Go and Send are left out: they submit. */
const hidingKeys = ["hide keyboard", "dismiss", "done"];

/** The keyboard's buttons, and those of a toolbar that sits on it. */
function buttonsOf({ items, layers }: Tree): Item[] {
  return items.filter(
    ({ element, tap }) =>
      tap &&
      element.type === "Button" &&
      ancestorOf(element, (outer) => outer === layers.keyboard || layers.isOnKeyboard(outer)),
  );
}

export const hideKeyboard = defineAction({
  summary: "Put the keyboard away, without submitting anything.",
  params: z.object({
    key: z.string().min(1).max(100).optional().describe("The key to press for it, such as `Search`."),
  }),
  result: nothing,
  positional: ["key"],
  async run({ screen, deadline, act, note }, { key }) {
    const tree = await screen.watcher.stillTree(deadline);
    if (!tree.layers.keyboard) {
      note("No keyboard was up.");
      return {};
    }
    const buttons = buttonsOf(tree);
    const named = (name: string): Item[] =>
      buttons.filter(({ element }) =>
        [element.label, element.identifier].some((words) => fold(words) === fold(name)),
      );
    // In a text view, Return adds a line.
    const returnEndsEditing = async (): Promise<boolean> =>
      (await screen.focused(deadline))?.role !== "textView";
    const [
      button = key === undefined && (await returnEndsEditing())
        ? buttons.find(({ element }) => fold(element.label) === "return")
        : undefined,
    ] = (key === undefined ? hidingKeys : [key]).flatMap(named);
    const point = button?.tap;
    if (point) await act(() => screen.tap(point, {}, deadline));
    if (!(await screen.watcher.tree(deadline)).layers.keyboard) return {};
    throw new AtlError(
      "not_actionable",
      button
        ? `The keyboard stayed up after its ${JSON.stringify(button.element.label)} key was pressed.`
        : `The keyboard has no key ${key === undefined ? "that only puts it away" : `named ${JSON.stringify(key)}`}.`,
      `Tap outside the field, or give one of these as \`key\`: ${buttons.map(({ element }) => element.label).join(", ")}.`,
    );
  },
});
