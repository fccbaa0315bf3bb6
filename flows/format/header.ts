import { quoted } from "../../core/screen/text.ts";
import { Mistake, type Mistakes } from "./mistakes.ts";
import { itemsOf, mappingOf, refuseOtherKeys, textOf } from "./fields.ts";
import { formatVersion } from "./limits.ts";
import type { Mapping, Value } from "./source.ts";
import { checkName, describeMissing, type Scope, type Variables } from "./variables.ts";

const topKeys = ["version", "name", "app", "vars", "secrets", "steps"];

/** The top of a file, once it is known to be a flow of a version that this ATL reads. */
export function flowRootOf(root: Value): Mapping {
  const version = root.kind === "mapping" ? root.entries.get("version") : undefined;
  if (root.kind !== "mapping" || !version) {
    throw new Mistake(root.at, `A flow starts with "version: ${formatVersion}", and lists its "steps".`);
  }
  const { text } = textOf(version, '"version"');
  if (Number(text) !== formatVersion) {
    throw new Mistake(version.at, `This ATL reads version ${formatVersion} of flows, not ${quoted(text)}.`);
  }
  return root;
}

export function stepsOf(root: Mapping, mistakes: Mistakes): Value[] {
  const spelledRight = mistakes.attempt(root.at, () => (refuseOtherKeys(root, "A flow", topKeys), true));
  const steps = root.entries.get("steps");
  if (steps?.kind === "list" && steps.items.length > 0) return steps.items;
  if (steps || spelledRight) mistakes.add((steps ?? root).at, 'A flow needs "steps", a list of one or more.');
  return [];
}

/** What a file's steps see: its caller's variables first, then those from outside, then its defaults. */
export function scopeOf(root: Mapping, inherited: Scope, variables: Variables, mistakes: Mistakes): Scope {
  const scope = new Map(inherited);
  const { vars, secrets } = Object.fromEntries(root.entries) as Partial<Record<string, Value>>;

  for (const item of (secrets && mistakes.attempt(secrets.at, () => itemsOf(secrets, '"secrets"'))) ?? []) {
    mistakes.attempt(item.at, () => {
      const name = checkName(textOf(item, "A secret's name").text, item.at);
      variables.secretNames.add(name);
      if (variables.saved.has(name)) return;
      const template = scope.get(name) ?? variables.fromOutside(name);
      scope.set(name, template ?? []);
      if (!template) throw new Mistake(item.at, describeMissing(name));
      variables.keepSecret(template);
    });
  }

  const defaults = vars && mistakes.attempt(vars.at, () => mappingOf(vars, '"vars"'));
  for (const [name, value] of defaults?.entries ?? []) {
    if (scope.has(name) || variables.saved.has(name)) continue;
    const template = mistakes.attempt(value.at, () => {
      const text = textOf(value, quoted(checkName(name, value.at)));
      return variables.fromOutside(name) ?? variables.expand(text, scope);
    });
    scope.set(name, template ?? []);
  }
  return scope;
}
