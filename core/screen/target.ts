import { z } from "zod";
import { AtlError } from "../errors.ts";
import type { NameQuery } from "./match.ts";
import { refPattern } from "./model.ts";
import { quoted } from "./text.ts";

const words = z.string().min(1).max(2000);

export const refParam = z
  .string()
  .regex(refPattern, 'must be a ref from an outline, such as "e12"')
  .describe("A ref from an outline or snapshot.");

export const selectorParam = z.string().min(1).max(10_000).describe("CSS, or `xpath=…`.");

export const targetParams = z.object({
  ref: refParam.optional(),
  selector: selectorParam.optional().describe("CSS, or `xpath=…`; the first visible match."),
  name: words.optional().describe("The accessible name or visible text."),
  label: words.optional().describe("The label alone."),
  placeholder: words.optional().describe("The placeholder alone."),
  testId: words.optional().describe("The test id or accessibility identifier."),
  role: words.optional().describe("Only elements of this role or type."),
  row: words.optional().describe("Only elements in the row with these words."),
  nth: z.number().int().min(0).optional().describe("Which of several matches, from 0."),
});

export type TargetParams = z.output<typeof targetParams>;

export type Target = { ref: string } | { selector: string; nth?: number } | (NameQuery & { nth?: number });

/** The target among a command's parameters, if there is one. */
export function optionalTarget(params: TargetParams): Target | undefined {
  const { ref, selector, name, label, placeholder, testId, role, row, nth } = params;
  const named = (text: string | undefined, by: NameQuery["by"]): Target[] =>
    text === undefined ? [] : [{ text, by, role, row, nth }];
  const targets: Target[] = [
    ...(ref === undefined ? [] : [{ ref: ref.replace("@", "") }]),
    ...(selector === undefined ? [] : [{ selector, nth }]),
    ...named(name, "name"),
    ...named(label, "label"),
    ...named(placeholder, "placeholder"),
    ...named(testId, "testid"),
  ];
  const [target = named(role, "role")[0], second] = targets;
  const byName = target !== undefined && "text" in target;
  const unused =
    (!byName && (role ?? row) !== undefined) || (nth !== undefined && (!target || "ref" in target));
  if (!second && !unused) return target;
  throw new AtlError(
    "bad_request",
    "These parameters do not make one target.",
    "Give one of ref, selector, name, label, placeholder and testId. `role` and `row` narrow a name; `nth` narrows a name or selector.",
  );
}

export function requiredTarget(params: TargetParams): Target {
  const target = optionalTarget(params);
  if (target) return target;
  throw new AtlError("bad_request", "The command needs a target.", "Give `ref`, `selector` or `name`.");
}

export function describeTarget(target: Target): string {
  if ("ref" in target) return target.ref;
  const nth = target.nth === undefined ? "" : ` with nth ${target.nth}`;
  if ("selector" in target) return `selector ${quoted(target.selector)}${nth}`;
  const role = target.role && target.by !== "role" ? `${target.role} ` : "";
  const row = target.row ? ` in row ${quoted(target.row)}` : "";
  return `${role}${target.by === "any" ? "text" : target.by} ${quoted(target.text)}${row}${nth}`;
}
