import { readFile, rm } from "node:fs/promises";
import { quote } from "shlex";
import type { TestAtl } from "../../test/support/atl.ts";
import { overCli, overHttp, overMcp } from "../tools/atl.ts";

export type Params = Record<string, unknown>;
export type Call = [method: string, params?: Params];

/** A reply as its interface gives it. Nothing is worked out until a check asks, so that it is not timed. */
export interface Reply {
  text(): string;
  /** The picture or PDF. */
  file(): Promise<Buffer>;
}

export interface Interface {
  name: string;
  call(...call: Call): Promise<Reply>;
  batch(calls: Call[]): Promise<Reply>;
}

const wordsOf = ([method, params = {}]: Call) => [
  method,
  ...Object.entries(params).map(
    ([name, value]) => `--${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  ),
];

const scriptOf = (calls: Call[]) => calls.map((call) => wordsOf(call).map(quote).join(" ")).join("\n");

function textReply(text: string, image?: Buffer): Reply {
  return {
    text: () => text,
    async file() {
      if (image?.length) return image;
      const path = /^path: (.*)$/m.exec(text)![1]!;
      return readFile(path).finally(() => rm(path));
    },
  };
}

function jsonInterface(name: string, send: (...call: Call) => Promise<any>): Interface {
  async function call(method: string, params?: Params): Promise<Reply> {
    const result = await send(method, params);
    return {
      text: () => JSON.stringify(result),
      file: async () => Buffer.from(result.data ?? result.jpeg ?? result.pdf, "base64"),
    };
  }
  return {
    name,
    call,
    batch: (calls) => call("batch", { commands: calls.map(([method, params]) => ({ method, params })) }),
  };
}

/** The four ways into one port of one ATL. */
export async function connectInterfaces(atl: TestAtl, port: "browser" | "native") {
  const { createClient } = await import("../../dist/client.mjs");
  const client = createClient({ url: atl.browser.url, nativeUrl: atl.native.url })[port];
  const [http, mcp, cli] = [overHttp(atl[port].url), await overMcp(atl), overCli(atl)];
  const native = port === "native";
  const prefix = native ? ["native"] : [];
  async function useTool(name: string, input: Params) {
    const { text, image } = await mcp.call(name, input);
    return textReply(text, image);
  }
  const interfaces: Interface[] = [
    jsonInterface("ATL HTTP", http.call),
    jsonInterface("ATL client", (method, params) => client[method](params)),
    {
      name: "ATL MCP",
      call: (method, params) => useTool("command", { method, params, native }),
      batch: (calls) => useTool("batch", { script: scriptOf(calls) }),
    },
    {
      name: "ATL CLI",
      call: async (...call) => textReply(await cli.run([...prefix, ...wordsOf(call)])),
      batch: async (calls) => textReply(await cli.run(["batch"], scriptOf(calls))),
    },
  ];
  return { interfaces, close: () => mcp.close() };
}
