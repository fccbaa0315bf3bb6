import { z } from "zod";
import { focusTarget, rememberPassword, resultFor, targetResult } from "../../../core/screen/interact.ts";
import { namedKeys, parseKeyStroke, type KeyStroke } from "../../../core/screen/keys.ts";
import { inView } from "../../../core/screen/locate.ts";
import { optionalTarget, requiredTarget, targetParams } from "../../../core/screen/target.ts";
import { defineAction } from "../define.ts";

const maxSteps = 1000;
const maxTextLength = 2000;

export const hover = defineAction({
  summary: "Move the pointer over an element.",
  params: targetParams,
  result: targetResult,
  positional: ["target"],
  needsTarget: true,
  example: { name: "Products" },
  support: { ios: "A phone has no pointer: the page gets events, and `:hover` styles do not apply." },
  async run(context, params) {
    const node = await inView(context, requiredTarget(params));
    await context.act(() => context.screen.hover(node.tap, context.inputOptions, context.deadline));
    return resultFor(node);
  },
});

const text = z.string().max(maxTextLength);
const step = z.union([text, z.strictObject({ text }), z.strictObject({ key: z.string().min(1).max(100) })]);

/** Looks like a combination, so that a misspelt one is an error and is not typed out. */
const combination = /^(?:shift|control|ctrl|alt|option|meta|cmd|command)\+\S/i;

function strokesOf(given: z.output<typeof step>): KeyStroke[] {
  if (typeof given === "string") {
    const isKey = namedKeys.some((key) => key === given) || combination.test(given);
    return strokesOf(isKey ? { key: given } : { text: given });
  }
  if ("key" in given) return [parseKeyStroke(given.key)];
  return Array.from(given.text.replace(/\r\n?/g, "\n"), parseKeyStroke);
}

export const keys = defineAction({
  summary:
    "Press a sequence of keys and text, key by key, as games and canvas apps need. Nothing is read back.",
  params: targetParams.extend({
    keys: z
      .array(step)
      .min(1)
      .max(maxSteps)
      .describe(
        "A key's exact name or a combination is pressed, and other text typed; `{text}` or `{key}` says which.",
      ),
  }),
  result: targetResult.partial().extend({ pressed: z.number().describe("How many keys.") }),
  positional: ["keys"],
  example: { keys: ["hello", "Enter", "Meta+a"] },
  secret: ["keys"],
  async run(context, params) {
    const { screen, deadline, inputOptions } = context;
    const steps = params.keys.map(strokesOf);
    const target = optionalTarget(params);
    const focused = target ? await focusTarget(context, target) : {};
    let pressed = 0;
    await context.act(async () => {
      for (const strokes of steps) {
        const isText = strokes.every(({ key }) => key.length <= 2);
        if (isText && (await screen.focused(deadline))?.secure) {
          context.hide("keys");
          await rememberPassword(context, strokes.map(({ key }) => key).join(""));
        }
        for (const stroke of strokes) {
          pressed++;
          await screen.press(stroke, inputOptions, deadline);
        }
      }
    });
    const total = steps.flat().length;
    if (pressed < total) context.note(`Only ${pressed} of the ${total} keys were sent.`);
    return { ...focused, pressed };
  },
});
