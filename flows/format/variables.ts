import { AtlError } from "../../core/errors.ts";
import { nearestHint } from "../../core/nearest.ts";
import { quoted } from "../../core/screen/text.ts";
import { flowLimits } from "./limits.ts";
import { Mistake, type Place } from "./mistakes.ts";
import type { Text, Value } from "./source.ts";

/** A part of a result that an earlier step saves: its name, then the keys that lead into it. */
export interface SavedPart {
  path: string[];
}

/** A text with all that is known before the run filled in. */
export type Template = (string | SavedPart)[];

export interface BoundText extends Text {
  template: Template;
}

export type Bound = Value<BoundText>;

/** The variables that a file sees. */
export type Scope = ReadonlyMap<string, Template>;

/** What comes from outside the files. */
export interface Inputs {
  vars: ReadonlyMap<string, string>;
  env: Readonly<Record<string, string | undefined>>;
}

const placeholder = /(\$\$\{|\$\{[^{}]*\}?)/;
const reference = /^\$\{\s*([A-Za-z_]\w*)((?:\.[\w-]+)*)\s*\}$/;

export function isVariableName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

export function checkName(name: string, at: Place): string {
  if (isVariableName(name)) return name;
  throw new Mistake(at, `${quoted(name)} cannot name a variable. Use letters, digits and _.`);
}

export function environmentName(name: string): string {
  return `ATL_VAR_${name.toUpperCase()}`;
}

/** Writes a text so that a flow reads it back unchanged. */
export function escapeText(text: string): string {
  return text.replaceAll("${", () => "$${");
}

export function isReference(text: string): boolean {
  return reference.test(text);
}

/** The whole text, unless it depends on a result. */
export function knownText(template: Template): string | undefined {
  return template.every((part) => typeof part === "string") ? template.join("") : undefined;
}

export function soundsSecret(name: string): boolean {
  return /pass(?:word|code|phrase|wd|$)|pwd|secret|token|api[ _-]?key|(?:^|[^a-z])pin$/i.test(name);
}

/** The variables of one flow and the files that it includes. */
export class Variables {
  /** What the steps so far save. */
  readonly saved = new Set<string>();
  /** Names that a file lists under `secrets`. */
  readonly secretNames = new Set<string>();
  /** Texts that no report may show. */
  readonly secrets = new Set<string>();
  #characters = 0;

  constructor(private readonly inputs: Inputs) {}

  get exhausted(): boolean {
    return this.#characters > flowLimits.characters;
  }

  isSecret(name: string): boolean {
    return this.secretNames.has(name) || soundsSecret(name);
  }

  /** CI gives a secret that was never set as an empty variable, so that counts as missing. */
  fromOutside(name: string): Template | undefined {
    const value = this.inputs.vars.get(name) ?? (this.inputs.env[environmentName(name)] || undefined);
    return value === undefined ? undefined : [value];
  }

  keepSecret(template: Template): void {
    const text = knownText(template);
    if (text) this.secrets.add(text);
    for (const part of template) if (typeof part !== "string") this.secretNames.add(part.path.join("."));
  }

  expand({ text, at }: Text, scope: Scope): Template {
    return text.split(placeholder).flatMap((piece, index) => {
      const parts = index % 2 === 0 ? [piece] : piece === "$${" ? ["${"] : this.#lookUp(piece, scope, at);
      for (const part of parts) this.#characters += typeof part === "string" ? part.length + 1 : 1;
      if (this.exhausted) {
        throw new Mistake(at, `Written out, the flow is over ${flowLimits.characters} characters long.`);
      }
      return parts.filter((part) => part !== "");
    });
  }

  bind(value: Value, scope: Scope): Bound {
    if (value.kind === "text") return { ...value, template: this.expand(value, scope) };
    if (value.kind === "list") return { ...value, items: value.items.map((item) => this.bind(item, scope)) };
    const entries = [...value.entries].map(([key, entry]) => [key, this.bind(entry, scope)] as const);
    return { ...value, entries: new Map(entries) };
  }

  #lookUp(written: string, scope: Scope, at: Place): Template {
    const [, name, keys = ""] = reference.exec(written) ?? [];
    if (!name) throw new Mistake(at, "A variable is written ${name}. For the characters ${, write $${.");
    const template =
      scope.get(name) ?? (this.saved.has(name) ? [{ path: [name] }] : undefined) ?? this.fromOutside(name);
    if (!template) {
      const known = [...scope.keys(), ...this.saved];
      const guess = known.length > 0 ? ` ${nearestHint(name, known)}` : "";
      throw new Mistake(at, `${describeMissing(name)}${guess}`);
    }
    if (this.isSecret(name) && !keys) this.keepSecret(template);
    if (!keys) return template;
    const [only] = template;
    if (template.length !== 1 || typeof only !== "object") {
      throw new Mistake(at, `${quoted(name)} is a text, so it has no ${quoted(keys.slice(1))}.`);
    }
    const part = { path: [...only.path, ...keys.slice(1).split(".")] };
    if (part.path.some((key) => this.isSecret(key))) this.keepSecret([part]);
    return [part];
  }
}

export function describeMissing(name: string): string {
  return `${quoted(name)} has no value. Give it with --var ${name}=… or ${environmentName(name)}.`;
}

/** Follows keys into a step's result. */
export function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((value, key, index) => {
    const holder = typeof value === "object" && value ? (value as Record<string, unknown>) : {};
    if (Object.hasOwn(holder, key)) return holder[key];
    throw new AtlError(
      "not_found",
      `The result has no ${quoted(path.slice(0, index + 1).join("."))}.`,
      `At that level it has: ${Object.keys(holder).slice(0, 20).join(", ") || "nothing"}.`,
    );
  }, root);
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
