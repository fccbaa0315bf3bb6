import type { Command } from "commander";
import { exitWith } from "./exit.ts";
import { tools, type ToolName } from "./tools.ts";

const loaders: Record<ToolName, () => Promise<Command>> = {
  serve: async () => (await import("./commands/serve.ts")).serveCommand(),
  status: async () => (await import("./commands/status.ts")).statusCommand(),
  stop: async () => (await import("./commands/stop.ts")).stopCommand(),
  setup: async () => (await import("./commands/setup.ts")).setupCommand(),
  doctor: async () => (await import("./commands/doctor.ts")).doctorCommand(),
  devices: async () => (await import("./commands/devices.ts")).devicesCommand(),
  view: async () => (await import("./commands/view.ts")).viewCommand(),
  mcp: async () => (await import("./commands/mcp.ts")).mcpCommand(),
  record: async () => (await import("./commands/record.ts")).recordCommand(),
  run: async () => (await import("./commands/run.ts")).runCommand(),
  "grid-config": async () => (await import("./commands/grid-config.ts")).gridConfigCommand(),
  answer: async () => (await import("./commands/answer.ts")).answerCommand(),
  events: async () => (await import("./commands/events.ts")).eventsCommand(),
  completion: async () => (await import("./commands/completion.ts")).completionCommand(loadTool),
};

export async function loadTool(name: ToolName): Promise<Command> {
  const command = await loaders[name]();
  return command.name(`atl ${name}`).description(command.description() || tools[name]);
}

/** The way into the second bundle, which holds everything that a plain command does not need. */
export async function runTool(name: ToolName, words: string[]): Promise<void> {
  const command = await loadTool(name);
  await command.parseAsync(words, { from: "user" }).catch((error: unknown) => exitWith(error, words));
}
