import { z } from "zod";
import type { JsonKind } from "./spec.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

type Part = JsonSchema | boolean | undefined;

/** `input` is what a caller may send, where defaults are optional; `output` is what a caller gets. */
export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return json;
}

/** The members of a union, or the schema alone. */
export function alternativesOf(schema: Part): JsonSchema[] {
  if (typeof schema !== "object") return [{}];
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }) as JsonSchema);
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternativesOf) ?? [schema];
}

const everyKind: JsonKind[] = ["string", "number", "boolean", "array", "object", "null"];

export function kindsOf(schema: Part): JsonKind[] {
  const kinds = alternativesOf(schema).flatMap(({ type }) =>
    type === undefined ? everyKind : [(type === "integer" ? "number" : type) as JsonKind],
  );
  return [...new Set(kinds)];
}

function objectText({ properties = {}, required = [], additionalProperties }: JsonSchema): string {
  const fields = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
  if (fields.length > 0) return `{${fields.join(", ")}}`;
  return typeof additionalProperties === "object" ? `{NAME: ${typeText(additionalProperties)}}` : "object";
}

function memberText(schema: JsonSchema): string {
  const literals = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (literals) return literals.map((literal) => JSON.stringify(literal)).join("|");
  if (schema.type === "object") return objectText(schema);
  if (schema.type !== "array") return String(schema.type ?? "any");
  const item = typeText(schema.items as Part);
  return item.includes("|") ? `(${item})[]` : `${item}[]`;
}

/** A short form for people and models, one level deep. */
export function typeText(schema: Part): string {
  return [...new Set(alternativesOf(schema).map(memberText))].join("|");
}
