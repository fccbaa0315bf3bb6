import { commandGroups, type CommandSpec, type Field } from "../catalog/spec.ts";
import { exampleLine, fieldNotes, flagOf, supportNotes, synopsis } from "../catalog/usage.ts";
import type { PortName } from "../core/envelope.ts";
import { flagsOf } from "./arguments.ts";
import { catalogOf } from "./catalog.ts";
import { tools } from "./tools.ts";

const widestColumn = 36;

function columns(rows: [string, string][]): string {
  const width = Math.max(0, ...rows.map(([left]) => left.length).filter((length) => length <= widestColumn));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd()).join("\n");
}

const targetHelp = `A TARGET is a ref (e12), a name ("Sign in") or a selector (#id, .class, css=..., xpath=...).`;

const introduction = `Drive mobile Safari and native apps. The first command starts the server in the background.

Usage: atl [native] COMMAND [ARGUMENTS] [--FLAG VALUE] [--json]

Examples:
  atl goto example.com                      open a page, and print its outline
  atl click e12                             act by ref, and print what changed
  atl fill Email a@b.test                   act by name
  atl screenshot page.png
  atl native openApp com.apple.Preferences
  atl native click General
  atl batch steps.txt                       one command on each line
  atl click --help                          the flags of one command

${targetHelp}
ATL_URL, ATL_NATIVE_URL and ATL_TOKEN say where to connect.`;

export function generalHelp(port: PortName): string {
  const { both, browser, native } = commandGroups(catalogOf);
  const section = (title: string, specs: CommandSpec[]): string =>
    `${title}\n${columns(specs.map((spec) => [synopsis(spec), spec.summary]))}`;
  return [
    introduction,
    `Tools:\n${columns(Object.entries(tools))}`,
    section("Commands for pages, and for apps after `native`:", both),
    ...(port === "browser" ? [section("For pages only:", browser)] : []),
    section("For apps and the device only:", native),
  ].join("\n\n");
}

export function usageLine(spec: CommandSpec): string {
  return `Usage: atl ${spec.port === "native" ? "native " : ""}${synopsis(spec)}`;
}

function rank({ name, common }: Field): number {
  return common || name === "json" ? 1 : 0;
}

export function commandHelp(spec: CommandSpec): string {
  const ownFirst = flagsOf(spec).sort((a, b) => rank(a) - rank(b));
  const flags = ownFirst.map((field): [string, string] => [
    field.type === "boolean"
      ? flagOf(field.name).replace("--", field.default ? "--[no-]" : "--")
      : `${flagOf(field.name)} ${field.type}`,
    fieldNotes(field),
  ]);
  const example = exampleLine(spec);
  return [
    usageLine(spec),
    [spec.summary, ...supportNotes(spec)].join("\n"),
    spec.positional.includes("target") && targetHelp,
    `Flags:\n${columns(flags)}`,
    spec.result.length > 0 && `Result: ${spec.result.map(({ name }) => name).join(", ")}`,
    example && `Example:\n  ${example}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
