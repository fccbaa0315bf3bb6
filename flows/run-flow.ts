import { withAbsolutePaths } from "../catalog/paths.ts";
import { resultOf } from "../core/failure.ts";
import { AtlError, hasCode, ignoring, messageOf } from "../core/errors.ts";
import { parseStrictly } from "../core/params.ts";
import { hiddenMark } from "../core/screen/text.ts";
import type { Device, DeviceSource } from "./device.ts";
import { gatherEvidence } from "./evidence.ts";
import type { Flow, Save, Step } from "./format/flow.ts";
import { toJson, type Saved } from "./format/params.ts";
import { folderOf } from "./format/paths.ts";
import { asText, valueAt } from "./format/variables.ts";
import { callHttp, httpParams } from "./http-step.ts";
import type { Attempt, Evidence, FlowFailure, Listener, StepResult } from "./results.ts";
import { hiding } from "./secrets.ts";

export interface RunContext {
  devices: DeviceSource;
  /** Aborts, with an `AtlError`, on an interrupt. */
  signal: AbortSignal;
  /** The devices share this machine's files. Otherwise a path is sent as it was written. */
  localFiles: boolean;
  listener: Listener;
}

function extract({ path, match }: Save, result: unknown): unknown {
  const value = valueAt(result, path);
  if (!match) return value;
  const found = match.exec(asText(value));
  if (found) return found[1] ?? found[0];
  throw new AtlError("not_found", `Nothing in "${path.join(".")}" matches ${String(match)}.`);
}

function savedSecrets({ secretResults }: Flow, saved: Saved): string[] {
  return [...secretResults].flatMap((path) => {
    try {
      return [asText(valueAt(saved, path.split(".")))];
    } catch {
      return [];
    }
  });
}

/** Only a secure field is read back without its value being given. */
function wentToSecureField(result: { verified?: unknown; value?: unknown }): boolean {
  return result.verified === true && result.value === undefined;
}

class FlowRun {
  readonly #saved = Object.create(null) as Saved;
  readonly #steps: StepResult[] = [];
  readonly #passwords = new Set<string>();
  #lost = false;

  constructor(
    private readonly flow: Flow,
    private readonly context: RunContext,
  ) {}

  async run(): Promise<Attempt> {
    const { devices, signal } = this.context;
    const startedAt = performance.now();
    const ports = new Set(this.flow.steps.filter(({ method }) => method !== "http").map(({ on }) => on));
    let failure: FlowFailure | undefined;
    let warning: string | undefined;
    let device: Device | undefined;
    try {
      device = await devices.acquire(ports, signal);
      failure = await this.#runSteps(device);
    } catch (error) {
      failure = this.#failure(error, {});
    } finally {
      await device
        ?.release()
        .catch((error: unknown) => (warning = this.#lost ? undefined : messageOf(error)));
    }
    return { steps: this.#steps, ms: performance.now() - startedAt, failure, lost: this.#lost, warning };
  }

  async #runSteps(device: Device): Promise<FlowFailure | undefined> {
    const { signal } = this.context;
    for (const step of this.flow.steps) {
      const startedAt = performance.now();
      const finish = (outcome: StepResult["outcome"]): void => {
        const result = { step, outcome, ms: performance.now() - startedAt };
        this.#steps.push(result);
        this.context.listener.onStep(this.flow, result);
      };
      try {
        finish(await this.#runStep(step, device));
      } catch (error) {
        signal.throwIfAborted();
        finish("failed");
        const evidence = hasCode(error, "no_server")
          ? {}
          : await gatherEvidence(device.send, step.on, signal);
        return { ...this.#failure(error, evidence), step };
      }
    }
    return undefined;
  }

  async #runStep(step: Step, device: Device): Promise<"passed" | "skipped"> {
    const { localFiles, signal } = this.context;
    signal.throwIfAborted();
    const params = toJson(step.params, step.schema, this.#saved) as Record<string, unknown>;
    const call: Promise<object> =
      step.method === "http"
        ? callHttp(parseStrictly(httpParams, params, "http"), signal)
        : device
            .send(
              step.on,
              step.method,
              localFiles ? withAbsolutePaths(params, folderOf(step)) : params,
              signal,
            )
            .then(resultOf);
    const result = await (step.optional ? call.catch(ignoring("not_found")) : call);
    if (!result) return "skipped";
    if (wentToSecureField(result)) {
      for (const name of step.secret) if (name in params) this.#passwords.add(asText(params[name]));
    }
    for (const save of step.saves) this.#saved[save.name] = extract(save, result);
    return "passed";
  }

  #failure(error: unknown, { screenshot, outline, console }: Evidence): FlowFailure {
    if (!(error instanceof AtlError)) throw error;
    this.#lost = this.context.devices.replaceable && error.code === "no_server";
    const hide = hiding([...this.flow.secrets, ...this.#passwords, ...savedSecrets(this.flow, this.#saved)]);
    const shown = outline && hide(outline);
    // Words can be taken out of a text, but not out of a picture.
    const showsSecret = shown?.includes(hiddenMark) ?? false;
    return {
      code: error.code,
      message: hide(error.message),
      hint: error.hint && hide(error.hint),
      screenshot: showsSecret ? undefined : screenshot,
      showsSecret,
      outline: shown,
      console: console && hide(console),
    };
  }
}

/** Runs a flow once, on a clean device that is freed whatever happens. */
export function attemptFlow(flow: Flow, context: RunContext): Promise<Attempt> {
  return new FlowRun(flow, context).run();
}
