import type { Command, CommandTable } from "../core/command.ts";
import type { PortName } from "../core/envelope.ts";
import { commonParams, paramsOf } from "../core/params.ts";
import { commands } from "./commands.ts";
import { alternativesOf, jsonSchemaOf, kindsOf, typeText, type JsonSchema } from "./json-schema.ts";
import type { Catalog, CommandSpec, Field } from "./spec.ts";

function fieldsOf({ properties = {}, required = [] }: JsonSchema): Field[] {
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, schema]) => {
    const members = alternativesOf(schema);
    const objects = members.filter(({ type }) => type === "object");
    // What may be an object or an array is one piece of JSON, not a list of words.
    const list = objects.length === 0 ? members.find(({ type }) => type === "array") : undefined;
    const choices = members.flatMap((member) => member.enum ?? []).map(String);
    return {
      name,
      type: typeText(schema),
      kinds: kindsOf(schema),
      itemKinds: list && kindsOf(list.items as JsonSchema | undefined),
      choices: choices.length > 0 ? choices : undefined,
      takesTarget: objects.some((object) => object.properties?.selector) || undefined,
      required: required.includes(name) || undefined,
      default: schema.default,
      description: schema.description,
    };
  });
}

function describeCommand(method: string, command: Command, port: PortName): CommandSpec {
  const { summary, positional = [], needsTarget, example, readOnly, support, defaultTimeout } = command;
  const params = fieldsOf(jsonSchemaOf(paramsOf(command, port), "input")).map((field): Field => {
    if (field.name === "timeout" && defaultTimeout !== undefined)
      return { ...field, default: defaultTimeout, description: "Seconds allowed." };
    const common = field.name in commonParams[port].shape && !(field.name in command.params.shape);
    return common ? { ...field, common } : field;
  });
  const result = fieldsOf(jsonSchemaOf(command.result, "output"));
  return { method, port, summary, positional, needsTarget, params, result, example, readOnly, support };
}

/** A port's commands, in alphabetical order. */
export function commandsOf(port: PortName): [string, Command][] {
  const table: CommandTable = commands[port];
  return Object.entries(table).sort(([a], [b]) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
}

export function describePort(port: PortName): Catalog {
  return Object.fromEntries(
    commandsOf(port).map(([method, command]) => [method, describeCommand(method, command, port)]),
  );
}
