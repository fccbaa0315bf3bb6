import type { Command } from "commander";

interface Tool {
  summary: string;
  load(): Promise<Command>;
}

/** The subcommands that are not commands of a server. Each is loaded only when it is called. */
export const tools = new Map<string, Tool>(
  Object.entries({
    serve: {
      summary: "Run both servers in the foreground.",
      load: async () => (await import("./serve.ts")).serveCommand(),
    },
    setup: {
      summary: "Install the system packages that ATL needs.",
      load: async () => (await import("./commands/setup.ts")).setupCommand(),
    },
    status: {
      summary: "Say whether the servers run, and on what.",
      load: async () => (await import("./commands/status.ts")).statusCommand(),
    },
    stop: {
      summary: "Stop the servers.",
      load: async () => (await import("./commands/stop.ts")).stopCommand(),
    },
    mcp: {
      summary: "Serve the Model Context Protocol on standard input and output.",
      load: async () => (await import("./commands/mcp.ts")).mcpCommand(),
    },
    answer: {
      summary: "Answer a question from askHuman, or approve a script.",
      load: async () => (await import("./commands/answer.ts")).answerCommand(),
    },
    events: {
      summary: "Print events as they happen, one line of JSON each.",
      load: async () => (await import("./commands/events.ts")).eventsCommand(),
    },
    completion: {
      summary: "Print the completion script for bash or zsh.",
      load: async () => (await import("./commands/completion.ts")).completionCommand(),
    },
  }),
);
