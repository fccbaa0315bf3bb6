import { z } from "zod";
import { publicParams } from "./command-event.ts";
import type { CallContext, Command, CommandTable } from "./command.ts";
import { Deadline } from "./deadline.ts";
import type { CallId, Envelope, PortName } from "./envelope.ts";
import { AtlError } from "./errors.ts";
import type { TargetSummary } from "./events.ts";
import { failureOf } from "./failure.ts";
import type { Files } from "./files.ts";
import type { Hub } from "./hub.ts";
import { nearestHint } from "./nearest.ts";
import { paramsOf, parseStrictly, type CommonParams } from "./params.ts";
import type { Port } from "./port.ts";

import { quoted } from "./screen/text.ts";

const defaultTimeoutSeconds = 30;
const defaultTargetWaitMs = 5000;
/** After an abort, how long a command may take to give an error more specific than the abort's. */
const lastWordMs = 200;

const callId = z.union([z.string().max(1000), z.number()]).nullish();

const requestSchema = z.strictObject({
  id: callId,
  method: z.string(),
  params: z.record(z.string(), z.unknown()).nullish(),
});

export interface Caller {
  files: Files;
  /** Aborts, with an `AtlError`, when the caller no longer wants the reply. */
  signal: AbortSignal;
  /** The call that this one is a step of. */
  parent?: Deadline;
}

interface Call {
  id: CallId;
  on: PortName;
  method: string;
  command: Command;
  /** As the caller sent them. */
  given: Record<string, unknown>;
}

/** Parses a request, gives it a deadline, runs its command and makes the envelope. */
export class Dispatcher {
  constructor(
    readonly hub: Hub,
    readonly ports: Record<PortName, Port>,
    readonly commands: Record<PortName, CommandTable>,
  ) {}

  /** Never rejects. */
  async run(on: PortName, request: unknown, caller: Caller): Promise<Envelope> {
    const id = callId.safeParse((request as { id?: unknown } | null)?.id).data ?? null;
    try {
      const { method, params } = parseStrictly(requestSchema, request, "The request");
      return await this.#execute(
        { id, on, method, command: this.#find(on, method), given: params ?? {} },
        caller,
      );
    } catch (error) {
      return failureOf(id, error);
    }
  }

  #find(on: PortName, method: string): Command {
    const table = this.commands[on];
    const command = Object.hasOwn(table, method) ? table[method] : undefined;
    if (command) return command;
    const other = on === "browser" ? "native" : "browser";
    throw new AtlError(
      "unknown_method",
      `The ${on} port has no command ${quoted(method)}.`,
      Object.hasOwn(this.commands[other], method)
        ? `Send it to the ${other} port.`
        : nearestHint(method, Object.keys(table)),
    );
  }

  async #execute({ id, on, method, command, given }: Call, caller: Caller): Promise<Envelope> {
    const { hub } = this;
    const parsed = parseStrictly(paramsOf(command, on), given, method);
    const { timeout, agent, session, tabId, ...params } = parsed as CommonParams;
    const port = this.ports[on];
    const stopsBefore = hub.stop.count;
    if (!command.urgent) await port.started();

    const startedAt = performance.now();
    const deadline = new Deadline(
      1000 * (timeout ?? command.defaultTimeout ?? defaultTimeoutSeconds),
      caller.parent,
    );
    const targets: TargetSummary[] = [];
    const hidden: string[] = [];
    let screenId: string | undefined;
    const context: CallContext = {
      port,
      hub,
      deadline,
      targetWaitEndsAt: startedAt + (timeout === undefined ? defaultTargetWaitMs : deadline.ms),
      address: { session, tabId },
      agent,
      files: caller.files,
      targets,
      hide: (param) => hidden.push(param),
      concerns: (concerned) => (screenId = concerned),
      call: (stepOn, stepMethod, stepParams) =>
        this.run(
          stepOn,
          { method: stepMethod, params: agent === undefined ? stepParams : { agent, ...stepParams } },
          { files: caller.files, signal: deadline.signal, parent: deadline },
        ),
    };

    const work = (): Promise<Record<string, unknown>> =>
      within(deadline, caller.signal, () => command.run(context, params));
    const envelope = await (command.urgent ? work() : hub.stop.guard(deadline, stopsBefore, work)).then(
      (result): Envelope => ({ id, success: true, result: hub.passwords.hideInReply(result, screenId) }),
      (error): Envelope => ({
        ...hub.passwords.hideInReply(failureOf(id, error), screenId),
        ...(deadline.mayHaveActed && { mayHaveActed: true }),
      }),
    );
    deadline.release();

    if (hub.events.subscribers > 0) {
      const event = {
        port: on,
        method,
        params: publicParams(command, given, targets, hidden),
        targets,
        agent,
        readOnly: command.readOnly ?? false,
        success: envelope.success,
        ...(!envelope.success && { code: envelope.code, error: envelope.error }),
        durationMs: Math.round((performance.now() - startedAt) * 10) / 10,
      };
      hub.events.emit("command", event, screenId);
    }
    return envelope;
  }
}

/** Settles soon after the deadline passes or the caller leaves, even if the work never does. */
async function within<T>(deadline: Deadline, callerLeft: AbortSignal, work: () => Promise<T>): Promise<T> {
  callerLeft.throwIfAborted();
  deadline.follow(callerLeft);
  return new Promise<T>((resolve, reject) => {
    deadline.signal.addEventListener("abort", () => setTimeout(reject, lastWordMs, deadline.signal.reason));
    work().then(resolve, reject);
  });
}
