import type { PortName } from "../core/envelope.ts";
import { errorCodes } from "../core/errors.ts";
import { groupBy } from "../core/group-by.ts";
import { limits } from "../core/limits.ts";
import { describePort } from "./describe.ts";
import { commandGroups, type CommandSpec, type Field } from "./spec.ts";
import { exampleLine, fieldNotes, synopsis } from "./usage.ts";

const code = (text: string): string => `\`${text}\``;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function paramTable(fields: Field[]): string {
  const rows = fields.map((field) => [
    code(field.name) + (field.required ? " (required)" : ""),
    code(field.type),
    fieldNotes(field),
  ]);
  return table(["Parameter", "Type", "Meaning"], rows);
}

/** Fields that many commands have, word for word, are explained once. */
function recurringFields(specs: CommandSpec[], part: "params" | "result"): Map<string, Field> {
  const described = specs
    .flatMap((spec) => spec[part])
    .filter(({ name, common, description }) => description && (name !== "timeout" || common));
  return new Map(
    [...groupBy(described, keyOf)]
      .filter(([, same]) => same.length >= 8)
      .map(([key, [field]]) => [key, field as Field]),
  );
}

function keyOf({ name, type, description }: Field): string {
  return JSON.stringify([name, type, description]);
}

function commandSection(spec: CommandSpec, recurring: Map<string, Field>): string {
  const params = spec.params.filter(({ common }) => !common);
  const own = params.filter((field) => !recurring.has(keyOf(field)));
  const shared = params.filter((field) => !own.includes(field)).map(({ name }) => code(name));
  const results = spec.result.map((field) => {
    const meaning = recurring.has(keyOf(field)) ? undefined : field.description?.replace(/\.$/, "");
    const shape = field.kinds.some((kind) => kind === "array" || kind === "object") && field.type !== "any";
    return code(shape ? `${field.name}: ${field.type}` : field.name) + (meaning ? ` (${meaning})` : "");
  });
  const example = spec.method === "batch" ? undefined : exampleLine(spec);
  return [
    `### ${spec.method}`,
    `${code(synopsis(spec))}: ${spec.summary}`,
    own.length > 0 && paramTable(own),
    shared.length > 0 && `${own.length > 0 ? "Also takes" : "Takes"} ${shared.join(", ")}.`,
    results.length > 0 && `Gives ${results.join(", ")}.`,
    example && `\`\`\`sh\n${example}\n\`\`\``,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function groupSection(title: string, specs: CommandSpec[], recurring: Map<string, Field>): string {
  const links = specs.map(({ method }) => `[${method}](#${method.toLowerCase()})`).join(", ");
  return [`## ${title}`, links, ...specs.map((spec) => commandSection(spec, recurring))].join("\n\n");
}

function supportTable(specs: CommandSpec[]): string {
  const rows = new Map<string, { methods: string[]; backends: string; note: string }>();
  for (const { method, support = {} } of specs) {
    for (const note of new Set(Object.values(support))) {
      const backends = Object.keys(support)
        .filter((backend) => support[backend] === note)
        .join(", ");
      const row = rows.get(backends + note) ?? { methods: [], backends, note };
      rows.set(backends + note, { ...row, methods: [...row.methods, code(method)] });
    }
  }
  return table(
    ["Commands", "Backends", "Difference"],
    [...rows.values()].map(({ methods, backends, note }) => [methods.join(", "), backends, note]),
  );
}

function limitTable(): string {
  const rows = Object.entries(limits).map(([name, value]) => [
    name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
    value.toLocaleString("en-US"),
  ]);
  return table(["Limit", "Value"], rows);
}

/** The text of docs/reference.md. */
export function referenceText(): string {
  const catalogs = { browser: describePort("browser"), native: describePort("native") };
  const { both, browser, native } = commandGroups((port: PortName) => catalogs[port]);
  const all = [...both, ...browser, ...native];
  const [params, results] = [recurringFields(all, "params"), recurringFields(all, "result")];
  const recurring = new Map([...params, ...results]);
  const sections = [
    "<!-- Generated from the command definitions by `npm run docs`. -->\n<!-- prettier-ignore-start -->",
    "# Command reference",
    'Send `{"method": NAME, "params": {...}}` to `POST /command`: port 9222 for pages, 9223 for apps. The reply is `{"id", "success": true, "result"}` or `{"id", "success": false, "error", "code", "hint"}`. Both ports serve the full schemas at `/openapi.json`. Each command is shown as [the CLI](cli.md) takes it.',
    "## Shared parameters and results",
    "Every command takes `timeout`, `agent` and `session`, and on the browser port `tabId`. A target is one of `ref`, `selector`, `name`, `label`, `placeholder` and `testId`.",
    paramTable([...params.values()]),
    table(
      ["Result", "Meaning"],
      [...results.values()].map((field) => [code(field.name), field.description ?? ""]),
    ),
    groupSection("Commands of both ports", both, recurring),
    groupSection("Browser commands", browser, recurring),
    groupSection("Native commands", native, recurring),
    "## Backend differences",
    "`ios` is Safari and `wda` is WebDriverAgent, in the simulator; `webkit` is WebKitGTK on Linux; `appium` is a remote Appium server. What a backend cannot do fails with `unsupported`.",
    supportTable(all),
    "## Error codes",
    table(
      ["Code", "Meaning"],
      Object.entries(errorCodes).map(([name, meaning]) => [code(name), meaning]),
    ),
    "## Limits",
    limitTable(),
    "<!-- prettier-ignore-end -->",
  ];
  return `${sections.join("\n\n")}\n`;
}
