import { commandGroups, type CommandSpec } from "../../catalog/spec.ts";
import { fieldNotes, supportNotes, synopsis } from "../../catalog/usage.ts";
import { catalogOf } from "../catalog.ts";

export function commandIndex(): string {
  const { both, browser, native } = commandGroups(catalogOf);
  const list = (specs: CommandSpec[]): string => specs.map(synopsis).join(", ");
  return [
    `Pages and apps: ${list(both)}`,
    `Pages only: ${list(browser)}`,
    `Apps and the device only: ${list(native)}`,
    "In a batch line, capitals go by position and other parameters as --name value.",
  ].join("\n");
}

export function commandManual(spec: CommandSpec): string {
  const own = spec.params.filter(({ common }) => !common);
  const common = spec.params.filter((field) => field.common).map(({ name }) => name);
  return [
    `${synopsis(spec)}: ${spec.summary}`,
    ...supportNotes(spec),
    ...own.map((field) =>
      `${field.name}${field.required ? "" : "?"}: ${field.type} ${fieldNotes(field)}`.trim(),
    ),
    `Also: ${common.join(", ")}`,
    ...(spec.example ? [`Example: ${JSON.stringify(spec.example)}`] : []),
  ].join("\n");
}
