import { z } from "zod";
import type { ActionContext } from "../command.ts";
import { actionable, type Located } from "./locate.ts";
import type { Reached, RefNode } from "./model.ts";
import { outlineOf } from "./outline.ts";
import type { TapOptions } from "./screen.ts";
import type { Target } from "./target.ts";
import { fold } from "./text.ts";
import { verifyText } from "./verify.ts";

/** What an action on a target reports. */
export const targetResult = z.object({
  ref: z.string().describe("The element acted on."),
  matches: z.number().optional().describe("Set when the target matched more than this one."),
});

export const verifiedResult = targetResult.extend({
  verified: z.boolean().describe("False if the control went away before it could be read back."),
  value: z.string().optional().describe("What it holds now; never given for a secure field."),
});

export function resultFor({ ref, matches }: Located): z.output<typeof targetResult> {
  return { ref, matches };
}

export async function tapNode(
  context: ActionContext,
  node: Reached,
  options: TapOptions = {},
): Promise<void> {
  const { screen, deadline, inputOptions } = context;
  await context.act(() => screen.tap(node.tap, { ...inputOptions, ...options, ref: node.ref }, deadline));
}

export async function tapTarget(
  context: ActionContext,
  target: Target,
  options?: TapOptions,
): Promise<z.output<typeof targetResult>> {
  const node = await actionable(context, target);
  await tapNode(context, node, options);
  return resultFor(node);
}

export function takesValue(node: RefNode): boolean {
  return (
    node.kind === "control" &&
    node.checked === undefined &&
    (node.editable === true || node.value !== undefined)
  );
}

/** Call before text goes into a secure field. */
export function rememberPassword({ hub, screen, deadline }: ActionContext, text: string): Promise<void> {
  return hub.passwords.add(text, screen.id, async () =>
    outlineOf(await screen.read({ scope: "page", mentioning: fold(text) }, deadline)),
  );
}

export interface Typing {
  text: string;
  replace: boolean;
  submit?: boolean;
}

/** Enters text in the target and reads it back. */
export async function enterText(
  context: ActionContext,
  target: Target,
  { text, replace, submit }: Typing,
): Promise<z.output<typeof verifiedResult>> {
  const { screen, deadline, inputOptions } = context;
  const field = await actionable(context, target, { suits: takesValue, writes: true });
  if (field.secure) await rememberPassword(context, text);
  let expected = replace ? text : (field.value ?? "") + text;
  await context.act(async () => {
    expected = (await screen.enter(field, { ...inputOptions, text, replace }, deadline)) ?? expected;
  });
  const outcome = await verifyText(context, field, expected);
  if (submit && outcome.verified) {
    await context.act(() => screen.press({ key: "Enter", modifiers: [] }, inputOptions, deadline));
  }
  return { ...resultFor(field), ...outcome };
}

export async function focusTarget(
  context: ActionContext,
  target: Target,
): Promise<z.output<typeof targetResult>> {
  const node = await actionable(context, target, { suits: takesValue });
  await context.act(() => context.screen.focus(node, context.inputOptions, context.deadline));
  return resultFor(node);
}
