import type { z } from "zod";
import { alternativesOf, jsonSchemaOf, type JsonSchema } from "../../catalog/json-schema.ts";
import { jsonIn } from "../../core/json.ts";
import { perOwner } from "../../core/per-owner.ts";
import { asText, isReference, knownText, valueAt, type Bound, type BoundText } from "./variables.ts";

/** Results that earlier steps saved, by name. */
export type Saved = Record<string, unknown>;

const decimal = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

const shapeOf = perOwner((schema: z.ZodType) => jsonSchemaOf(schema, "input"));

/** The shapes of one type each that a value may take. None means that it may be anything. */
function optionsOf(shape: unknown): JsonSchema[] {
  return alternativesOf(shape as JsonSchema | undefined).filter(({ type }) => type !== undefined);
}

/** Where any JSON will do, a bare word is a number or a constant only if it reads back the same. */
function guess(text: string): unknown {
  if (["true", "false", "null"].includes(text)) return JSON.parse(text);
  return decimal.test(text) && String(Number(text)) === text ? Number(text) : text;
}

function convertText(value: BoundText, options: JsonSchema[], saved: Saved): unknown {
  const parts = value.template.map((part) => (typeof part === "string" ? part : valueAt(saved, part.path)));
  const text = parts.map(asText).join("");
  const takes = (...types: string[]): boolean => options.some(({ type }) => types.includes(String(type)));
  if (options.some((option) => option.type === "string" && (option.enum?.includes(text) ?? true)))
    return text;
  if (parts.length === 1 && typeof parts[0] !== "string") return parts[0];
  if (options.length === 0) return value.plain && text === value.text ? guess(text) : text;
  if (takes("number", "integer") && decimal.test(text)) return Number(text);
  if (takes("boolean") && /^(?:true|yes|on|false|no|off)$/i.test(text))
    return /^(?:true|yes|on)$/i.test(text);
  // A whole list or mapping, such as recorded cookies, can come from a variable as JSON.
  const whole = isReference(value.text) && /^[[{]/.test(text) ? jsonIn(text) : undefined;
  if (whole !== undefined && takes("array", "object")) return whole;
  const list = options.find(({ type }) => type === "array");
  return list ? [convert(value, list.items, saved)] : text;
}

function convert(value: Bound, shape: unknown, saved: Saved): unknown {
  const options = optionsOf(shape);
  if (value.kind === "text") return convertText(value, options, saved);
  if (value.kind === "list") {
    const list = options.find(({ type }) => type === "array");
    return value.items.map((item) => convert(item, list?.items, saved));
  }
  const objects = options.filter(({ type }) => type === "object");
  return Object.fromEntries(
    [...value.entries].map(([key, entry]) => {
      const anyOf = objects.map((object) => object.properties?.[key] ?? object.additionalProperties);
      return [key, convert(entry, { anyOf }, saved)];
    }),
  );
}

/** A written value as JSON, each text turned into the type that the schema wants there. */
export function toJson(value: Bound, schema: z.ZodType, saved: Saved = {}): unknown {
  return convert(value, shapeOf(schema), saved);
}

export function textsIn(value: Bound): BoundText[] {
  if (value.kind === "text") return [value];
  return (value.kind === "list" ? value.items : [...value.entries.values()]).flatMap(textsIn);
}

/** Whether a value depends on a result, and so cannot be checked before the run. */
export function isLate(value: Bound): boolean {
  return textsIn(value).some(({ template }) => knownText(template) === undefined);
}
