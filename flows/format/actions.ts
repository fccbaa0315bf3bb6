import type { z } from "zod";
import { commands } from "../../catalog/commands.ts";
import { portNames } from "../../catalog/spec.ts";
import type { CommandTable } from "../../core/command.ts";
import type { PortName } from "../../core/envelope.ts";
import { AtlError } from "../../core/errors.ts";
import { nearestHint } from "../../core/nearest.ts";
import { paramsOf } from "../../core/params.ts";
import { quoted } from "../../core/screen/text.ts";
import { serverWideMethods } from "../clean-devices.ts";
import { httpParams } from "../http-step.ts";

/** What a step can do: a command of one of the ports, or an HTTP call from the host. */
export interface Action {
  method: string;
  on: PortName;
  schema: z.ZodObject;
  positional: string[];
  needsTarget?: boolean;
  secret: string[];
  readOnly?: boolean;
}

const tables: Record<PortName, CommandTable> = commands;

function portsWith(method: string): PortName[] {
  return portNames.filter((port) => Object.hasOwn(tables[port], method));
}

/** A command that both ports have stays on the port of the step before. */
export function impliedPort(method: string, current: PortName): PortName {
  const ports = portsWith(method);
  return ports.includes(current) ? current : (ports[0] ?? current);
}

export function portAfter({ method, on }: Pick<Action, "method" | "on">): PortName {
  return method === "openBrowser" ? "browser" : on;
}

export function actionOf(method: string, on: PortName): Action {
  if (method === "http") {
    return { method, on, schema: httpParams, positional: ["url"], secret: ["headers", "body", "json"] };
  }
  if (method === "batch")
    throw new AtlError("bad_file", "A flow holds no batch. Write its commands as steps.");
  if (serverWideMethods.has(method)) {
    throw new AtlError(
      "bad_file",
      `A flow cannot use ${method}, which reaches beyond the flow's own session.`,
    );
  }
  const ports = portsWith(method);
  const command = ports.includes(on) ? tables[on][method] : undefined;
  if (command) {
    const { positional = [], needsTarget, secret = [], readOnly } = command;
    return { method, on, schema: paramsOf(command, on), positional, needsTarget, secret, readOnly };
  }
  if (ports.length > 0) throw new AtlError("bad_file", `The ${on} port has no ${method}. Leave out "on".`);
  const known = [...Object.keys(tables.browser), ...Object.keys(tables.native), "http", "include"];
  throw new AtlError("bad_file", `There is no command ${quoted(method)}. ${nearestHint(method, known)}`);
}
