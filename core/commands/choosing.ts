import { z } from "zod";
import { defineAction, type ActionContext } from "../command.ts";
import { resultFor, takesValue, tapNode, verifiedResult } from "../screen/interact.ts";
import { actionable, matchOnScreen, notActionable } from "../screen/locate.ts";
import { hasWholeWords } from "../screen/match.ts";
import type { RefNode, ScreenNode, Reached } from "../screen/model.ts";
import { requiredTarget, targetParams } from "../screen/target.ts";
import { readAgain, rejected, verifyText, type Verified } from "../screen/verify.ts";

export const check = defineAction({
  summary: "Tick or clear a checkbox, radio button or switch, and read it back.",
  params: targetParams.extend({ checked: z.boolean().default(true).describe("False clears it.") }),
  result: verifiedResult.omit({ value: true }).extend({ checked: z.boolean().optional() }),
  positional: ["target"],
  needsTarget: true,
  example: { name: "Gift wrap" },
  async run(context, { checked, ...target }) {
    const control = await actionable(context, requiredTarget(target), {
      suits: (node) => node.checked !== undefined,
    });
    if (control.checked === undefined)
      throw notActionable(control, "not a checkbox, radio button or switch", "Use `click`.");
    if (control.checked === checked) context.note(`It was ${checked ? "checked" : "clear"} already.`);
    let now: RefNode | undefined = control;
    // From "mixed", the first tap may land on either state.
    for (let taps = control.checked === "mixed" ? 2 : 1; taps > 0 && now && now.checked !== checked; taps--) {
      await tapNode(context, control);
      now = await readAgain(context, control);
    }
    if (!now) return { ...resultFor(control), verified: false };
    if (now.checked === checked) return { ...resultFor(control), verified: true, checked };
    throw rejected(now, `is still ${checked ? "not " : ""}checked`, { checked: now.checked });
  },
});

function isOption({ role }: ScreenNode): boolean {
  return /^(?:option|menuitem|treeitem)/i.test(role);
}

/** An open list is searched by typing in it, or in the search field that it gave the focus to. */
async function searchFieldOf(
  { screen, deadline }: ActionContext,
  list: Reached,
): Promise<Reached | undefined> {
  // Another tap might close it.
  if (list.editable) return { ...list, needsTap: false };
  const focused = await screen.focused(deadline);
  return focused?.editable && /search|combobox/i.test(focused.role)
    ? screen.reach(focused.ref, deadline)
    : undefined;
}

/** Picks from a list that a page or app draws itself, as a person would: open it, then tap the choice. */
async function tapChoice(context: ActionContext, list: Reached, choice: string): Promise<RefNode> {
  const { screen, deadline, inputOptions } = context;
  const query = { text: choice, by: "name" } as const;
  const earlier = new Set(
    (await matchOnScreen(context, query)).flatMap(({ node }) => (node.unreachable ? [] : node.ref)),
  );
  const current = await screen.reach(list.ref, deadline).catch(() => undefined);
  const isOpen = !current || current.expanded || current.role === "listbox";
  if (!isOpen) await tapNode(context, current);
  const offered = (await matchOnScreen(context, query)).some(
    ({ node }) => isOption(node) && !node.unreachable,
  );
  const search = offered ? undefined : await searchFieldOf(context, current ?? list);
  if (search) {
    await context.act(() => screen.enter(search, { ...inputOptions, text: choice, replace: true }, deadline));
  }
  const option = await actionable({ ...context, targets: [] }, query, {
    suits: isOption,
    excludes: (node) =>
      // A keyboard's key is no choice.
      !!node.exactOnly ||
      node.ref === list.ref ||
      (earlier.has(node.ref) && !(isOption(node) && (isOpen || !node.selected))),
  });
  if (!(isOpen && option.selected)) await tapNode(context, option);
  return option;
}

async function selectInCustomList(
  context: ActionContext,
  list: Reached,
  choices: string[],
): Promise<Verified> {
  const options: RefNode[] = [];
  for (const choice of choices) options.push(await tapChoice(context, list, choice));
  const now = await readAgain(context, list);
  const shown = [now?.value, now?.text, now?.name].join(" ");
  for (const option of options) {
    const state = await readAgain(context, option);
    if (hasWholeWords(shown, option.name) || state?.selected || state?.checked === true) continue;
    if (now?.value) throw rejected(now, `shows ${JSON.stringify(now.value)}`, { value: now.value });
    return { verified: false };
  }
  return { verified: true, value: options.map(({ name }) => name).join(", ") };
}

export const select = defineAction({
  summary: "Choose in a select, picker wheel, segmented control or custom list, and read it back.",
  params: targetParams.extend({
    value: z
      .union([z.string(), z.array(z.string()).max(1000)])
      .describe("An option's label or value; several for a multiple select."),
  }),
  result: verifiedResult,
  positional: ["target", "value"],
  needsTarget: true,
  example: { name: "Country", value: "Norway" },
  async run(context, { value, ...target }) {
    const { screen, deadline } = context;
    const choices = [value].flat();
    const list = await actionable(context, requiredTarget(target), {
      suits: (node) => takesValue(node) || !!node.options,
    });
    let expected: string | undefined;
    const { dialog, closed } = await context.act(
      async () => (expected = await screen.choose(list, choices, deadline)),
    );
    if (dialog || closed) return { ...resultFor(list), verified: false };
    const outcome =
      expected === undefined
        ? await selectInCustomList(context, list, choices)
        : await verifyText(context, list, expected);
    return { ...resultFor(list), ...outcome };
  },
});
