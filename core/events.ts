import type { PortName } from "./envelope.ts";
import type { ErrorCode } from "./errors.ts";
import type { Task } from "./oversight/tasks.ts";
import type { Passwords } from "./passwords.ts";
import type { Dialog } from "./screen/model.ts";

interface TabEvent {
  tabId: string;
  url: string;
  title: string;
}

/** An element that a command came to, in terms that outlive its ref. */
export interface TargetSummary {
  ref: string;
  role: string;
  name: string;
  row?: string;
  identifier?: string;
  /** Set when role, name and row match other elements too. */
  nth?: number;
  /** Set for a web element with no name. */
  selector?: string;
  secure?: boolean;
}

/** A finished command. Secret parameters read `[hidden]`. */
export interface CommandEvent {
  port: PortName;
  method: string;
  params: Record<string, unknown>;
  targets: TargetSummary[];
  agent?: string;
  readOnly: boolean;
  success: boolean;
  code?: ErrorCode;
  error?: string;
  durationMs: number;
}

export interface EventData {
  "tab-focused": TabEvent;
  navigation: TabEvent;
  "page-loaded": TabEvent;
  dialog: Omit<Dialog, "type"> & { dialogType: Dialog["type"]; tabId?: string };
  "app-changed": { bundleId: string };
  command: CommandEvent;
  task: Task;
  stop: { stopped: boolean };
}

export type AtlEvent = {
  [Type in keyof EventData]: { type: Type; time: string } & EventData[Type];
}[keyof EventData];

/** What happens on both ports, for `/events` and the viewer. */
export class Events {
  readonly #listeners = new Set<(event: AtlEvent) => void>();

  constructor(private readonly passwords: Passwords) {}

  get subscribers(): number {
    return this.#listeners.size;
  }

  /** `screenId` is the screen that it is about, where `data` names no tab. */
  emit<Type extends keyof EventData>(type: Type, data: EventData[Type], screenId?: string): void {
    if (this.subscribers === 0) return;
    const shown: object = this.passwords.hideEchoes(data, "tabId" in data ? data.tabId : screenId);
    const event = { ...shown, type, time: new Date().toISOString() } as AtlEvent;
    for (const listener of this.#listeners) listener(event);
  }

  /** Gives the function that unsubscribes. */
  subscribe(listener: (event: AtlEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
