import { z } from "zod";
import type { Deadline } from "./deadline.ts";
import type { Envelope, PortName } from "./envelope.ts";
import type { TargetSummary } from "./events.ts";
import type { Files } from "./files.ts";
import type { Hub } from "./hub.ts";
import type { Address, Port, ScreenOf } from "./port.ts";
import { actionParams, actionResult, runAction, type Acting } from "./screen/action.ts";

export interface CallContext<P extends Port = Port> {
  port: P;
  hub: Hub;
  deadline: Deadline;
  /** When, on the `performance.now()` clock, to stop waiting for a target. */
  targetWaitEndsAt: number;
  address: Address;
  agent: string | undefined;
  /** The only way to a path that the caller named. */
  files: Files;
  /** Elements that the call's targets came to; its event names them, so that it can be recorded. */
  targets: TargetSummary[];
  /** Keeps a parameter out of the call's event. */
  hide(param: string): void;
  /** Says which screen the reply is about, for the hiding of passwords. */
  concerns(screenId: string): void;
  /** Runs another command for the same caller, within this deadline. It takes its own turn in the queue. */
  call: (on: PortName, method: string, params: Record<string, unknown>) => Promise<Envelope>;
}

export interface ScreenContext<P extends Port = Port> extends CallContext<P> {
  screen: ScreenOf<P>;
}

export type ActionContext<P extends Port = Port> = ScreenContext<P> & Acting;

type Fields<Params extends z.ZodObject> = (keyof z.input<Params> & string)[];

/** What HTTP, the CLI, MCP, the client, OpenAPI and the reference all derive from. */
export interface Declaration<Params extends z.ZodObject, Result extends z.ZodObject> {
  /** One sentence. */
  summary: string;
  /** Give each a `.describe()`. `timeout`, `agent`, `session` and `tabId` are added to every command. */
  params: Params;
  result: Result;
  /** The parameters that the CLI takes by position; `target` stands for a ref, selector or name. */
  positional?: (Fields<Params>[number] | "target")[];
  /** It cannot run without a target. The schema cannot say so, as any one of several parameters gives it. */
  needsTarget?: boolean;
  example?: z.input<Params>;
  /** Parameters that events hide, unless they went into a field known not to be secure. */
  secret?: Fields<Params>;
  /** It changes nothing, so another agent's lock does not bar it and a recording leaves it out. */
  readOnly?: boolean;
  /** It runs during start-up and during an emergency stop. */
  urgent?: boolean;
  /** In seconds, where 30 is too few. */
  defaultTimeout?: number;
  /** Why it cannot work on a backend, or how it differs there. The support table is generated from these. */
  support?: Partial<Record<"ios" | "webkit" | "wda" | "appium", string>>;
}

export interface Command<
  Params extends z.ZodObject = z.ZodObject,
  Result extends z.ZodObject = z.ZodObject,
> extends Omit<Declaration<Params, Result>, "positional" | "secret"> {
  positional?: string[];
  secret?: string[];
  run(context: CallContext, params: z.output<Params>): Promise<z.input<Result>>;
}

export type CommandTable = Readonly<Record<string, Command>>;

type Definition<Context, Params extends z.ZodObject, Result extends z.ZodObject> = Declaration<
  Params,
  Result
> & {
  run(context: Context, params: z.output<Params>): Promise<z.input<Result>>;
};

type Merged<A extends z.ZodObject, B extends z.ZodObject> = z.ZodObject<A["shape"] & B["shape"]>;

/** The three ways to define a command, typed for one port. */
export function commandsFor<P extends Port>() {
  /** A command that needs no screen, so that a busy, hung or missing one does not hold it up. */
  function definePortCommand<Params extends z.ZodObject, Result extends z.ZodObject>(
    definition: Definition<CallContext<P>, Params, Result>,
  ): Command<Params, Result> {
    return definition;
  }

  /** A command on one screen. It waits its turn in that screen's queue, unless `queued` is false. */
  function defineCommand<Params extends z.ZodObject, Result extends z.ZodObject>({
    queued = true,
    ...definition
  }: Definition<ScreenContext<P>, Params, Result> & { queued?: boolean }): Command<Params, Result> {
    return definePortCommand({
      ...definition,
      async run(context, params) {
        const screen = (await context.port.screen(context.address, context.deadline)) as ScreenOf<P>;
        context.concerns(screen.id);
        const run = (): Promise<z.input<Result>> => {
          if (!definition.readOnly) context.hub.locks.check(screen.id, context.agent);
          return definition.run({ ...context, screen }, params);
        };
        return queued ? screen.queue.run(context.deadline, run) : run();
      },
    });
  }

  /** A command that sends input through `act`. It gains `changes` and `input`, as parameters and results. */
  function defineAction<Params extends z.ZodObject, Result extends z.ZodObject>(
    definition: Definition<ActionContext<P>, Params, Result> & { queued?: boolean },
  ): Command<Merged<Params, typeof actionParams>, Merged<Result, typeof actionResult>> {
    const command: Command = defineCommand<z.ZodObject, z.ZodObject>({
      ...definition,
      params: definition.params.extend(actionParams.shape),
      result: definition.result.extend(actionResult.shape),
      run: (context, { changes, input, ...params }) =>
        runAction(context, { changes, input } as z.output<typeof actionParams>, (acting) =>
          definition.run({ ...context, ...acting }, params as z.output<Params>),
        ),
    });
    return command as Command<Merged<Params, typeof actionParams>, Merged<Result, typeof actionResult>>;
  }

  return { definePortCommand, defineCommand, defineAction };
}

export const { definePortCommand, defineCommand, defineAction } = commandsFor<Port>();

/** For a command with no parameters, or no result, of its own. */
export const nothing = z.object({});
