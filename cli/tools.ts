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
      load: async () => (await import("./serve.ts").catch((error) => Promise.reject(error))).serveCommand(),
    },
    setup: {
      summary: "Install the system packages that ATL needs.",
      load: async () => (await import("./commands/setup.ts")).setupCommand(),
    },
  }),
);
