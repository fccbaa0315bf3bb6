import fc from "fast-check";
import { commands } from "../../catalog/commands.ts";
import { alternativesOf, jsonSchemaOf, type JsonSchema } from "../../catalog/json-schema.ts";
import type { CommandTable } from "../../core/command.ts";
import type { PortName } from "../../core/envelope.ts";
import { targetParams } from "../../core/screen/target.ts";
import { fittingText, oddNumber, oddShape, oddText } from "./values.ts";

/** The only site and folder that generated calls may name. */
export interface Bounds {
  origin: string;
  folder: string;
  /** What is in the folder. */
  files: string[];
}

export const tables: Record<PortName, CommandTable> = commands;

const mostly = <A, B>(usual: fc.Arbitrary<A>, rare: fc.Arbitrary<B>, weight: number) =>
  fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });

const absent = fc.constant(undefined);

function textFor(name: string, { origin, folder, files }: Bounds): fc.Arbitrary<string> {
  const ending = (usual: string[]) => fc.oneof(fc.constantFrom(...usual), oddText);
  if (/url$/i.test(name)) return ending(["", "data", "#part"]).map((rest) => `${origin}/${rest}`);
  if (/paths?$/i.test(name))
    return ending([...files, "new", "data.json/in"]).map((rest) => `${folder}/${rest}`);
  if (name === "domain") return fc.constantFrom("", ".").map((dot) => dot + new URL(origin).hostname);
  return Object.hasOwn(fittingText, name)
    ? ending(fittingText[name]!)
    : mostly(oddText, fc.constant("plain"), 3);
}

function numberFor({ minimum = -Infinity, maximum = Infinity, type }: JsonSchema) {
  const within = (value: number) => Math.min(maximum, Math.max(minimum, value));
  return mostly(
    oddNumber.map((value) => within(type === "integer" ? Math.round(value) : value)),
    oddNumber,
    6,
  );
}

function objectFor(schema: JsonSchema, bounds: Bounds): fc.Arbitrary<object> {
  const { properties, required = [], additionalProperties } = schema;
  if (!properties) {
    const entry = fc.tuple(fc.oneof(fc.constant("x-a"), oddText), valueFor("", additionalProperties, bounds));
    return fc.array(entry, { maxLength: 2 }).map(Object.fromEntries);
  }
  const names = Object.keys(properties);
  const takesTarget = names.includes("ref") && names.includes("nth");
  const fields = names.map((name) => {
    const value = valueFor(name, properties[name], bounds);
    const rarity = takesTarget && name in targetParams.shape ? 40 : 2;
    return [name, required.includes(name) ? mostly(value, absent, 40) : mostly(absent, value, rarity)];
  });
  // Two targets at once are refused early, so most calls get just one.
  const target = fc
    .constantFrom("name", "name", "selector", "selector", "ref", "label", "testId", "role")
    .chain((name) => fc.record({ [name]: textFor(name, bounds) }));
  return fc
    .tuple(fc.record(Object.fromEntries(fields)), takesTarget ? mostly(target, absent, 4) : absent)
    .map(([rest, one]) => ({ ...rest, ...one }));
}

function memberFor(name: string, schema: JsonSchema, bounds: Bounds): fc.Arbitrary<unknown> {
  const literals = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (literals) return fc.constantFrom(...literals);
  if (schema.type === "string") return textFor(name, bounds);
  if (schema.type === "number" || schema.type === "integer") return numberFor(schema);
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "array") return fc.array(valueFor(name, schema.items, bounds), { maxLength: 3 });
  return schema.type === "object" ? objectFor(schema, bounds) : fc.oneof(oddShape, textFor(name, bounds));
}

function valueFor(name: string, schema: unknown, bounds: Bounds): fc.Arbitrary<unknown> {
  const members = alternativesOf(schema as JsonSchema).map((member) => memberFor(name, member, bounds));
  return mostly(fc.oneof(...members), fc.oneof(oddShape, textFor(name, bounds)), 20);
}

function stepsFor(on: PortName, bounds: Bounds) {
  const steps = Object.keys(tables[on])
    .filter((method) => !["batch", "lock"].includes(method))
    .map((method) => fc.record({ method: fc.constant(method), params: paramsFor(on, method, bounds) }));
  return fc.array(mostly(fc.oneof(...steps), oddShape, 10), { maxLength: 4 });
}

/** Parameters for a command, from its definition: mostly the right shape, with odd values in it. */
export function paramsFor(on: PortName, method: string, bounds: Bounds): fc.Arbitrary<object> {
  const own =
    method === "batch"
      ? fc.record({ commands: stepsFor(on, bounds), continueOnError: fc.boolean() })
      : objectFor(jsonSchemaOf(tables[on][method]!.params, "input"), bounds);
  const common = fc
    .constantFrom("agent", "session", "tabId", "timeout", "unknown")
    .chain((name) => fc.record({ [name]: fc.oneof(oddText, oddShape, fc.constant(1e-9)) }));
  return fc.tuple(own, mostly(absent, common, 12)).map(([params, more]) => ({ ...params, ...more }));
}
