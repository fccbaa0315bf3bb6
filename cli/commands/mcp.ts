import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Command } from "commander";
import { createMcpServer } from "../mcp/server.ts";

export function mcpCommand(): Command {
  return new Command("mcp").action(async () => {
    const server = createMcpServer();
    // Closing aborts the calls in flight, so that none outlives its client.
    process.stdin.on("end", () => void server.close());
    await server.connect(new StdioServerTransport());
  });
}
