import { isAbsolute, relative } from "node:path";
import { namesFiles } from "../../catalog/paths.ts";
import type { PortName } from "../../core/envelope.ts";
import type { AtlEvent, CommandEvent } from "../../core/events.ts";
import { hiddenMark } from "../../core/screen/text.ts";
import { isLeasedSession } from "../clean-devices.ts";
import type { Params } from "../device.ts";
import { actionOf, impliedPort, portAfter } from "../format/actions.ts";
import { escapeText, soundsSecret } from "../format/variables.ts";
import { belongsInFlow, lastingCall, type Call } from "./steps.ts";
import { hasTarget } from "./targets.ts";
import { flowText, stepText } from "./text.ts";

/** What was open when the recording began, which a flow has to open for itself. */
export interface Start {
  url?: string;
  tabId?: string;
  bundleId?: string;
}

export interface RecordingOptions {
  name: string;
  /** Where the flow will be kept; paths are written relative to it. */
  folder: string;
  start: Start;
  /** Only commands from this agent. */
  agent?: string;
  onStep(step: Call): void;
  onLoss(sentence: string): void;
}

const openers = ["goto", "openTab", "openApp", "openURL", "installApp", "openBrowser"];

/** Turns the commands that a server reports into a flow. */
export class Recording {
  readonly secrets: string[] = [];
  readonly #steps: string[] = [];
  /** Open tabs, oldest first. Their ids will differ in a replay, but not their order. */
  readonly #tabs = new Set<string>();
  readonly #portsInUse = new Set<PortName>();
  #port: PortName = "browser";
  #focus: Params | undefined;

  constructor(private readonly options: RecordingOptions) {
    if (options.start.tabId) this.#tabs.add(options.start.tabId);
  }

  get length(): number {
    return this.#steps.length;
  }

  add(event: AtlEvent): void {
    if (event.type === "navigation" || event.type === "tab-focused") this.#tabs.add(event.tabId);
    if (event.type !== "command" || !belongsInFlow(event) || isLeasedSession(event.params.session)) return;
    if (this.options.agent !== undefined && event.agent !== this.options.agent) return;
    const call = lastingCall(event);
    if (!call) return this.options.onLoss(`${event.method} is left out: its element has no name to go by.`);

    // A flow has no refs to focus, so the typing that follows names the element instead.
    const focus = this.#focus;
    this.#focus = call.method === "focusRef" ? call.params : undefined;
    if (this.#focus) return;
    const takesFocus = ["type", "press"].includes(call.method) && !hasTarget(call.params);
    this.#addCall(event, { ...call, params: takesFocus ? { ...focus, ...call.params } : call.params });
  }

  toYaml(): string {
    return flowText(this.options.name, this.secrets, this.#steps);
  }

  #addCall({ port, targets }: CommandEvent, { method, params }: Call): void {
    const { url, bundleId } = this.options.start;
    if (!this.#portsInUse.has(port) && !openers.includes(method)) {
      if (port === "browser" && url) this.#push(port, "goto", this.#write({ url }, "password"));
      if (port === "native" && bundleId) this.#push(port, "openApp", { bundleId });
    }
    this.#portsInUse.add(port);
    const field = targets[0]?.name ?? "";
    // The server hides what goes into a secure field, but a page can show its password as plain text.
    const typed = soundsSecret(field) ? actionOf(method, port).secret : [];
    const hidden = typed.filter((name) => name in params).map((name) => [name, hiddenMark] as const);
    const secretName = field || (method === "goto" ? "password" : method);
    const written = this.#write({ ...params, ...Object.fromEntries(hidden) }, secretName);
    if (typeof params.tabId === "string") {
      const index = [...this.#tabs.add(params.tabId)].indexOf(params.tabId);
      this.#push("browser", "listTabs", {}, { save: { tab: `tabs.${index}.tabId` } });
      written.tabId = "${tab}";
      if (method === "closeTab") this.#tabs.delete(params.tabId);
    }
    this.#push(port, method, written);
  }

  #push(on: PortName, method: string, params: Params, options: Params = {}): void {
    const port = impliedPort(method, this.#port) === on ? {} : { on };
    this.#port = portAfter({ method, on });
    this.#steps.push(stepText({ [method]: params, ...port, ...options }));
    this.options.onStep({ method, params });
  }

  /** Parameters as a flow spells them: hidden values become variables, and paths are relative. */
  #write(params: Params, secretName: string, nested = false): Params {
    const write = (value: unknown, name: string): unknown => {
      if (Array.isArray(value)) return value.map((item) => write(item, name));
      if (typeof value === "object" && value) return this.#write(value as Params, secretName, true);
      if (typeof value !== "string") return value;
      const text =
        !nested && namesFiles(name) && isAbsolute(value)
          ? relative(this.options.folder, value) || "."
          : value;
      return escapeText(text).replaceAll(hiddenMark, () => `\${${this.#newSecret(secretName)}}`);
    };
    const given = Object.entries(params).filter(([, value]) => value !== undefined);
    return Object.fromEntries(given.map(([name, value]) => [name, write(value, name)]));
  }

  /** Each hidden value gets its own variable, as nothing tells whether two were the same. */
  #newSecret(words: string): string {
    const base =
      words
        .toLowerCase()
        .match(/[a-z]+/g)
        ?.slice(0, 4)
        .join("_") ?? "password";
    let name = base;
    for (let number = 2; this.secrets.includes(name); number++) name = `${base}_${number}`;
    this.secrets.push(name);
    return name;
  }
}
