import type { PortName } from "../core/envelope.ts";

/** The command definitions as plain data, which the CLI and MCP can read without loading the server. */
export type Catalog = Record<string, CommandSpec>;

export type JsonKind = "string" | "number" | "boolean" | "array" | "object" | "null";

export interface Field {
  name: string;
  /** As a reader would write it: `number`, `"png"|"jpeg"`, `{name, value?}[]`. */
  type: string;
  kinds: JsonKind[];
  /** What an array holds. */
  itemKinds?: JsonKind[];
  choices?: string[];
  /** It can be a whole target, as the ends of a `drag` can. */
  takesTarget?: true;
  required?: true;
  default?: unknown;
  description?: string;
  /** Every command of the port takes it. */
  common?: true;
}

export interface CommandSpec {
  method: string;
  port: PortName;
  summary: string;
  positional: string[];
  needsTarget?: boolean;
  params: Field[];
  result: Field[];
  example?: Record<string, unknown>;
  readOnly?: boolean;
  support?: Record<string, string>;
}

export const portNames = ["browser", "native"] as const satisfies PortName[];

/** The parameters that a positional `target` stands for. */
export const targetNames = ["ref", "selector", "name", "label", "placeholder", "testId"];

export function fieldNamed({ params }: CommandSpec, name: string): Field | undefined {
  return params.find((field) => field.name === name);
}

/** The commands that both ports have, and those that only one has. */
export function commandGroups(
  catalogOf: (port: PortName) => Catalog,
): Record<"both" | PortName, CommandSpec[]> {
  const [browser, native] = [catalogOf("browser"), catalogOf("native")];
  return {
    both: Object.values(browser).filter(({ method }) => method in native),
    browser: Object.values(browser).filter(({ method }) => !(method in native)),
    native: Object.values(native).filter(({ method }) => !(method in browser)),
  };
}

/** `openApp`, `openapp` and `open-app` are one name. */
export function looseName(name: string): string {
  return name.replaceAll("-", "").toLowerCase();
}

/** Where the build writes a port's catalog: for each command, its loose name, a tab and its JSON on a line. */
export function catalogFile(port: PortName): string {
  return `commands-${port}.tsv`;
}
