import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { jsonSchemaOf } from "../../catalog/json-schema.ts";
import { fieldNamed, type CommandSpec, type Field } from "../../catalog/spec.ts";
import { targetOf } from "../../catalog/target.ts";
import type { PortName } from "../../core/envelope.ts";
import { AtlError } from "../../core/errors.ts";
import { parseStrictly } from "../../core/params.ts";
import { lookUp, specOf } from "../catalog.ts";
import { reportBatch, reportCall, type PictureSink, type Report } from "../report.ts";
import { parseScript } from "../script.ts";
import { sendBatch, sendCall } from "../send.ts";
import { commandIndex, commandManual } from "./manual.ts";

type Input = Record<string, unknown>;
type Reply = Pick<Report, "text" | "error">;

interface ToolContext {
  signal: AbortSignal;
  sink: PictureSink;
}

export interface McpTool {
  listing: Tool;
  run(input: Input, context: ToolContext): Promise<Reply>;
}

/** The commands that most steps need, each with the parameters worth their tokens. All others work too. */
const everyday: Record<string, string[]> = {
  goto: ["url"],
  openApp: ["bundleId"],
  observe: ["scope", "query", "cursor"],
  click: ["target"],
  fill: ["target", "value", "submit"],
  press: ["key"],
  select: ["target", "value"],
  scroll: ["direction", "target"],
  screenshot: ["fullPage", "marks"],
};

const portChoice = z.strictObject({ native: z.boolean().optional() });
const portOf = (native: unknown): PortName => (native === true ? "native" : "browser");

async function runCommand(
  spec: CommandSpec,
  { target, ...given }: Input,
  { signal, sink }: ToolContext,
): Promise<Reply> {
  if (spec.method === "batch")
    throw new AtlError("bad_request", "`command` runs one command.", "Use the `batch` tool.");
  if (target !== undefined && typeof target !== "string")
    throw new AtlError("bad_request", '"target" must be a string.', "Give a ref, a name or a selector.");
  const call = { spec, params: { ...(target !== undefined && targetOf(target, spec.port)), ...given } };
  return reportCall(call, await sendCall(call, { signal }), sink);
}

function propertyOf(field: Field | undefined): object {
  if (field?.choices) return { type: "string", enum: field.choices };
  return { type: field?.kinds[0] ?? "string" };
}

function everydayTool(spec: CommandSpec, names: string[]): McpTool {
  const { method, summary, readOnly } = spec;
  const onBoth = spec.port === "browser" && lookUp("native", method) !== undefined;
  const properties = Object.fromEntries(names.map((name) => [name, propertyOf(fieldNamed(spec, name))]));
  const required = names.filter((name) => fieldNamed(spec, name)?.required);
  return {
    listing: {
      name: method,
      description: summary,
      inputSchema: {
        type: "object",
        properties: { ...properties, ...(onBoth && { native: { type: "boolean" } }) },
        ...(required.length > 0 && { required }),
      },
      ...(readOnly && { annotations: { readOnlyHint: true } }),
    },
    run: async ({ native, ...input }, context) =>
      runCommand(
        await specOf(portOf(parseStrictly(portChoice, { native }, method).native), method),
        input,
        context,
      ),
  };
}

function generalTool<Schema extends z.ZodObject>(
  name: string,
  description: string,
  schema: Schema,
  run: (input: z.output<Schema>, context: ToolContext) => Promise<Reply>,
): McpTool {
  const { properties, required } = jsonSchemaOf(schema, "input");
  return {
    listing: {
      name,
      description,
      inputSchema: { type: "object", properties: properties as Record<string, object>, required },
    },
    run: async (input, context) => run(parseStrictly(schema, input, name), context),
  };
}

const batch = generalTool(
  "batch",
  'Run commands, one a line, quoted as in a shell; stops at a failure. With `quiet`, only the last action reports. Example:\nfill Email a@b.test\ncheck "Remember me"\nupload e7 a.png\nnative click General\nobserve --scope page',
  z.strictObject({
    script: z.string(),
    quiet: z.boolean().optional(),
    continueOnError: z.boolean().optional(),
  }),
  async ({ script, quiet = false, ...params }, { signal, sink }) => {
    const steps = { port: "browser" as const, calls: await parseScript(script, "browser"), params, quiet };
    return reportBatch(steps, await sendBatch(steps, { signal }), sink);
  },
);

const command = generalTool(
  "command",
  "Run any other command: check, type, upload, waitFor, evaluate, dialog, content, tabs, cookies, network, gestures, device settings. See `help`.",
  portChoice.extend({ method: z.string(), params: z.looseObject({}).optional() }),
  async ({ method, params = {}, native }, context) =>
    runCommand(await specOf(portOf(native), method), params, context),
);

const help = generalTool(
  "help",
  "List all commands, or give one's parameters.",
  portChoice.extend({ method: z.string().optional() }),
  async ({ method, native }) => ({
    text: method === undefined ? commandIndex() : commandManual(await specOf(portOf(native), method)),
  }),
);

export function mcpTools(): McpTool[] {
  const direct = Object.entries(everyday).flatMap(([method, names]) => {
    const spec = lookUp("browser", method);
    return spec ? everydayTool(spec, names) : [];
  });
  return [...direct, batch, command, help];
}
