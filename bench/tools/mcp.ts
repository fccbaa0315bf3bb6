import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Transcript } from "./browser.ts";

/** The official client, with each call's text kept. */
export async function connectMcp(transport: Transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const transcript: Transcript = [];

  async function call(name: string, input: Record<string, unknown> = {}) {
    const reply: any = await client.callTool({ name, arguments: input });
    const parts = (type: string) => reply.content.filter((part: any) => part.type === type);
    const text: string = parts("text")
      .map((part: any) => part.text)
      .join("\n");
    if (reply.isError) throw new Error(text);
    transcript.push({ sent: `${name} ${JSON.stringify(input)}`, shown: text });
    return { text, image: Buffer.from(parts("image")[0]?.data ?? "", "base64") };
  }

  return {
    transcript,
    call,
    text: async (name: string, input?: Record<string, unknown>) => (await call(name, input)).text,
    close: () => client.close(),
  };
}

export type Mcp = Awaited<ReturnType<typeof connectMcp>>;

export async function startMcp([command, ...args]: string[], env: Record<string, string> = {}) {
  const transport = new StdioClientTransport({
    command: command!,
    args,
    env: { ...(process.env as object), ...env },
  });
  return { ...(await connectMcp(transport)), pid: transport.pid! };
}
