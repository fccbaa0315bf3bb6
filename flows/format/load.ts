import { realpath } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import { portNames, targetNames } from "../../catalog/spec.ts";
import type { PortName } from "../../core/envelope.ts";
import type { Files } from "../../core/files.ts";
import { tidy, quoted } from "../../core/screen/text.ts";
import { actionOf, impliedPort, portAfter } from "./actions.ts";
import { choiceOf, mappingOf, refuseBlanks, refuseOtherKeys, textOf } from "./fields.ts";
import type { Flow, Step } from "./flow.ts";
import { flowRootOf, scopeOf, stepsOf } from "./header.ts";
import { labelOf } from "./label.ts";
import { flowLimits } from "./limits.ts";
import { Mistake, Mistakes, type Place } from "./mistakes.ts";
import { textsIn } from "./params.ts";
import { inputFilesOf, namesAnyFile } from "./paths.ts";
import { readSaves } from "./saves.ts";
import { parseSource, type Mapping, type Value } from "./source.ts";
import { checkParams, namedParams } from "./step-params.ts";
import { checkName, knownText, soundsSecret, Variables, type Inputs, type Scope } from "./variables.ts";

export interface LoadOptions extends Inputs {
  files: Files;
  /** The files that steps name are on this machine, so they can be looked for. */
  localFiles: boolean;
}

interface Source {
  realPath: string;
  root: Mapping;
}

const stepOptions = ["on", "save", "optional"];

class FlowReader {
  readonly #steps: Step[] = [];
  readonly #variables: Variables;
  /** The files being read, outermost first. */
  readonly #chain: string[] = [];
  #port: PortName = "browser";
  #stepsRead = 0;
  #mayHaveWritten = false;

  constructor(
    private readonly options: LoadOptions,
    private readonly open: (file: string) => Promise<Source>,
    private readonly mistakes: Mistakes,
  ) {
    this.#variables = new Variables(options);
  }

  async read(file: string): Promise<Flow> {
    const source = await this.open(file);
    await this.#addFile(source, new Map());
    const title = source.root.entries.get("name");
    const name = title ? tidy(textOf(title, '"name"').text) : basename(file, extname(file));
    const { secrets, secretNames } = this.#variables;
    return { file, name, steps: this.#steps, secrets, secretResults: secretNames };
  }

  async #addFile({ realPath, root }: Source, inherited: Scope): Promise<void> {
    const scope = scopeOf(root, inherited, this.#variables, this.mistakes);
    const app = root.entries.get("app");
    this.#chain.push(realPath);
    if (app) await this.#addApp(app, scope).catch((error: unknown) => this.mistakes.note(app.at, error));
    for (const step of stepsOf(root, this.mistakes)) {
      if (this.#variables.exhausted || this.#stepsRead > flowLimits.steps) break;
      await this.#addStep(step, scope).catch((error: unknown) => this.mistakes.note(step.at, error));
    }
    this.#chain.pop();
  }

  /** `app` is short for installing it, saving the result as `app`, and opening it. */
  async #addApp(path: Value, scope: Scope): Promise<void> {
    const { at } = path;
    const text = (words: string): Value => ({ kind: "text", at, text: words, plain: false });
    const mapping = (fields: Record<string, Value>): Value => ({
      kind: "mapping",
      at,
      entries: new Map(Object.entries(fields)),
    });
    await this.#addStep(
      mapping({ installApp: mapping({ path: textOf(path, '"app"') }), save: text("app") }),
      scope,
    );
    await this.#addStep(mapping({ openApp: mapping({ bundleId: text("${app.bundleId}") }) }), scope);
  }

  async #addStep(written: Value, scope: Scope): Promise<void> {
    const { at } = written;
    if (++this.#stepsRead > flowLimits.steps) {
      throw new Mistake(at, `With its includes, the flow has over ${flowLimits.steps} steps.`);
    }
    const bare = written.kind === "text";
    const step: Mapping = bare
      ? { kind: "mapping", at, entries: new Map([[textOf(written, "A step").text, written]]) }
      : mappingOf(written, "A step");
    if (!bare && step.entries.has("include")) return this.#include(step, scope);

    const { on, save, optional } = Object.fromEntries(step.entries) as Partial<Record<string, Value>>;
    const saves = (save && this.mistakes.attempt(save.at, () => readSaves(save))) ?? [];
    try {
      const [command, extra] = [...step.entries].filter(([key]) => !stepOptions.includes(key));
      if (!command) throw new Mistake(at, "The step names no command.");
      const [method, value] = command;
      const action = actionOf(method, on ? choiceOf(on, '"on"', portNames) : impliedPort(method, this.#port));
      this.#port = portAfter(action);
      if (extra) {
        const advice = `Indent it further if it is a parameter of ${method}, or start a new step with "-".`;
        throw new Mistake(
          extra[1].at,
          `A step holds one command, and ${quoted(extra[0])} is a second. ${advice}`,
        );
      }
      const named = namedParams(action, value, bare);
      refuseBlanks(named, method);
      const params = this.#variables.bind(named, scope) as Step["params"];
      checkParams(action, params, this.mistakes);
      this.#keepTypedPasswords(params, action.secret);
      const isOptional =
        optional !== undefined && choiceOf(optional, '"optional"', ["true", "false"]) === "true";
      const added = { ...action, at, label: labelOf(action, named), params, saves, optional: isOptional };
      this.#steps.push(added);
      if (this.options.localFiles) await this.#findFiles(added);
    } finally {
      for (const { name } of saves) this.#declareSaved(name, scope, at);
    }
  }

  #declareSaved(name: string, scope: Scope, at: Place): void {
    if (scope.has(name))
      this.mistakes.add(at, `${quoted(name)} is a variable already. Save under another name.`);
    this.#variables.saved.add(name);
    if (soundsSecret(name)) this.#variables.secretNames.add(name);
  }

  #keepTypedPasswords({ entries }: Step["params"], secretParams: string[]): void {
    const textsOf = (names: string[]) => names.flatMap((name) => entries.get(name) ?? []).flatMap(textsIn);
    if (!textsOf(targetNames).some(({ text }) => soundsSecret(text))) return;
    for (const { template } of textsOf(secretParams)) this.#variables.keepSecret(template);
  }

  async #findFiles(step: Step): Promise<void> {
    const inputs = inputFilesOf(step);
    // From here on, a file may be one that the flow itself wrote.
    this.#mayHaveWritten ||= inputs.length === 0 && namesAnyFile(step);
    for (const { path, at } of this.#mayHaveWritten ? [] : inputs) {
      await this.options.files.existing(path).catch((error: unknown) => this.mistakes.note(at, error));
    }
  }

  async #include(step: Mapping, scope: Scope): Promise<void> {
    const { at, entries } = step;
    refuseOtherKeys(step, "include", ["include", "with"]);
    const path = knownText(this.#variables.expand(textOf(entries.get("include") as Value, "include"), scope));
    if (path === undefined) throw new Mistake(at, "The file to include cannot come from a saved result.");
    const source = await this.open(isAbsolute(path) ? path : join(dirname(at.file), path));
    if (this.#chain.includes(source.realPath)) {
      const cycle = [...this.#chain.slice(this.#chain.indexOf(source.realPath)), source.realPath];
      throw new Mistake(at, `The includes form a cycle: ${cycle.map((file) => basename(file)).join(" → ")}.`);
    }
    if (this.#chain.length > flowLimits.includeDepth) {
      throw new Mistake(at, `Includes nest more than ${flowLimits.includeDepth} deep.`);
    }
    const inner = new Map(scope);
    const given = entries.get("with");
    for (const [name, value] of given ? mappingOf(given, '"with"').entries : []) {
      inner.set(checkName(name, value.at), this.#variables.expand(textOf(value, quoted(name)), scope));
    }
    await this.#addFile(source, inner);
  }
}

/** Reads and checks flows. Fails with every mistake in any of them, each with its file and line. */
export async function loadFlows(paths: string[], options: LoadOptions): Promise<Flow[]> {
  const sources = new Map<string, Promise<Source>>();
  async function parse(file: string): Promise<Source> {
    const root = flowRootOf(parseSource(await options.files.read(file), file));
    return { root, realPath: await realpath(file) };
  }
  function open(file: string): Promise<Source> {
    const source = sources.get(file) ?? parse(file);
    sources.set(file, source);
    return source;
  }

  const mistakes = new Mistakes();
  const flows: Flow[] = [];
  for (const file of paths) {
    await new FlowReader(options, open, mistakes).read(file).then(
      (flow) => flows.push(flow),
      (error: unknown) => mistakes.note({ file, line: 1 }, error),
    );
  }
  mistakes.throwIfAny();
  return flows;
}
