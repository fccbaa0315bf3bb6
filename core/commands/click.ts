import { z } from "zod";
import { defineAction } from "../command.ts";
import { tapTarget, targetResult } from "../screen/interact.ts";
import { refParam, requiredTarget, targetParams } from "../screen/target.ts";

export const click = defineAction({
  summary: "Tap an element, scrolling to it first.",
  params: targetParams.extend({
    button: z.enum(["left", "right"]).default("left").describe("`right` is a long press on iOS."),
  }),
  result: targetResult,
  positional: ["target"],
  needsTarget: true,
  example: { name: "Sign in" },
  support: { ios: "A right click is a long press, for which Safari sends no `contextmenu` event." },
  run: (context, params) => tapTarget(context, requiredTarget(params), { button: params.button }),
});

export const doubleClick = defineAction({
  summary: "Tap an element twice.",
  params: targetParams,
  result: targetResult,
  positional: ["target"],
  needsTarget: true,
  run: (context, params) => tapTarget(context, requiredTarget(params), { count: 2 }),
});

export const tapRef = defineAction({
  summary: "Tap the element with a ref.",
  params: z.object({ ref: refParam }),
  result: targetResult,
  positional: ["ref"],
  example: { ref: "e4" },
  run: (context, params) => tapTarget(context, requiredTarget(params)),
});
