import { z } from "zod";
import type { ScreenContext } from "../command.ts";
import { roundBox, type RefNode, type ScreenNode } from "./model.ts";
import { outlined } from "./outline.ts";
import { tidy } from "./text.ts";

export const boxSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

export const tapSchema = z.object({ tapX: z.number().nullable(), tapY: z.number().nullable() });

export const elementSchema = z.object({
  ref: z.string(),
  type: z.string(),
  label: z.string(),
  value: z.string().nullable(),
  identifier: z.string(),
  ...boxSchema.shape,
  ...tapSchema.shape,
  isHittable: z.boolean(),
  isEnabled: z.boolean(),
  checked: z.union([z.boolean(), z.literal("mixed")]).optional(),
  placeholder: z.string().optional(),
});

export function tapOf({ tap }: ScreenNode): z.output<typeof tapSchema> {
  return { tapX: tap?.x ?? null, tapY: tap?.y ?? null };
}

/** A node as `snapshot` and `find` list it. */
export function elementOf(node: RefNode): z.output<typeof elementSchema> {
  return {
    ref: node.ref,
    type: node.role,
    label: node.name,
    value: node.value || null,
    identifier: node.identifier ?? "",
    ...roundBox(node.box),
    ...tapOf(node),
    isHittable: node.tap !== null,
    isEnabled: !node.disabled,
    checked: node.checked,
    placeholder: node.placeholder,
  };
}

/** Nodes grouped by the line of prose that they are part of. */
export function proseLines(nodes: ScreenNode[]): ScreenNode[][] {
  const lines: ScreenNode[][] = [];
  nodes.forEach((node, index) => (nodes[index - 1]?.inline ? lines.at(-1)?.push(node) : lines.push([node])));
  return lines;
}

export function joinedWords(nodes: ScreenNode[]): string {
  const words = nodes.map((node) => node.text ?? node.name);
  const runsOn = (index: number): boolean =>
    !!nodes[index]?.inline && /^[.,;:!?)]/.test(words[index + 1] ?? "");
  return tidy(words.map((each, index) => each + (runsOn(index) ? "" : " ")).join(""));
}

/** The words that an element shows, its descendants' too. */
export async function textOf({ screen, deadline }: ScreenContext, node: RefNode): Promise<string> {
  const own = node.text ?? node.name;
  if (own && node.kind !== "region") return own;
  return joinedWords(outlined(await screen.read({ scope: "page", within: node.ref }, deadline)));
}

/** An app's tree does not say where the keyboard's focus is, so a field's screen is asked. */
export async function hasFocus({ screen, deadline }: ScreenContext, node: RefNode): Promise<boolean> {
  return node.focused ?? (node.editable === true && (await screen.focused(deadline))?.ref === node.ref);
}
