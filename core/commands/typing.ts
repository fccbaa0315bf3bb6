import { z } from "zod";
import { defineAction, type ActionContext } from "../command.ts";
import { AtlError } from "../errors.ts";
import { enterText, focusTarget, targetResult, verifiedResult } from "../screen/interact.ts";
import { parseKeyStroke } from "../screen/keys.ts";
import type { RefNode } from "../screen/model.ts";
import { optionalTarget, refParam, requiredTarget, targetParams } from "../screen/target.ts";

const submit = z.boolean().default(false).describe("Press Enter once the text has been read back.");

async function focusedElement({ screen, deadline }: ActionContext): Promise<RefNode> {
  const node = await screen.focused(deadline);
  if (node) return node;
  throw new AtlError("not_actionable", "Nothing has keyboard focus.", "Give a target, or tap a field first.");
}

export const fill = defineAction({
  summary: "Replace a field's text, or set a slider or date, and read it back.",
  params: targetParams.extend({ value: z.string().describe("The new value."), submit }),
  result: verifiedResult,
  positional: ["target", "value"],
  needsTarget: true,
  example: { name: "Email", value: "a@b.test" },
  secret: ["value"],
  run: (context, params) =>
    enterText(context, requiredTarget(params), { text: params.value, replace: true, submit: params.submit }),
});

export const fillRef = defineAction({
  summary: "Replace the text of the field with a ref, and read it back.",
  params: z.object({ ref: refParam, text: z.string().describe("The new text.") }),
  result: verifiedResult,
  positional: ["ref", "text"],
  secret: ["text"],
  run: (context, params) => enterText(context, requiredTarget(params), { text: params.text, replace: true }),
});

export const type = defineAction({
  summary: "Add text to a field, the focused one if there is no target, and read it back.",
  params: targetParams.extend({ text: z.string().describe("The text to add."), submit }),
  result: verifiedResult,
  positional: ["target", "text"],
  example: { text: "hello" },
  secret: ["text"],
  async run(context, params) {
    const target = optionalTarget(params) ?? { ref: (await focusedElement(context)).ref };
    return enterText(context, target, { text: params.text, replace: false, submit: params.submit });
  },
});

export const focusRef = defineAction({
  summary: "Give keyboard focus to the element with a ref.",
  params: z.object({ ref: refParam }),
  result: targetResult,
  positional: ["ref"],
  run: (context, params) => focusTarget(context, requiredTarget(params)),
});

export const press = defineAction({
  summary: "Press a key or a combination, on a target or where the focus is.",
  params: targetParams.extend({
    key: z.string().min(1).max(100).describe("Such as `Enter`, `a` or `Meta+a`."),
  }),
  result: targetResult.partial(),
  positional: ["target", "key"],
  example: { key: "Enter" },
  async run(context, params) {
    const { screen, deadline, inputOptions } = context;
    const stroke = parseKeyStroke(params.key);
    const target = optionalTarget(params);
    const focused = target ? await focusTarget(context, target) : {};
    const typesCharacter =
      Array.from(stroke.key).length === 1 && stroke.modifiers.every((key) => key === "Shift");
    if (typesCharacter && (await screen.focused(deadline))?.secure) context.hide("key");
    await context.act(() => screen.press(stroke, inputOptions, deadline));
    return focused;
  },
});
