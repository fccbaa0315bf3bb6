import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import which from "which";
import { scratchFolder } from "../../test/support/atl.ts";
import { chromiumFlags, phone, type Browser } from "./browser.ts";
import { connectMcp, startMcp, type Mcp } from "./mcp.ts";

const program = fileURLToPath(new URL("../node_modules/@playwright/mcp/cli.js", import.meta.url));

/** Tuned: no wait after an action, no generated code, and a snapshot only when asked. */
async function tunedArguments(folder: string) {
  const config = join(folder, "config.json");
  await writeFile(config, JSON.stringify({ browser: { launchOptions: { args: chromiumFlags } } }));
  const flags = [
    `config=${config}`,
    `output-dir=${folder}`,
    `executable-path=${await which("chromium")}`,
    `viewport-size=${phone.width}x${phone.height}`,
    ..."headless isolated allow-unrestricted-file-access timeout-settle=0 codegen=none snapshot-mode=none".split(
      " ",
    ),
    ...(chromiumFlags.includes("--no-sandbox") ? ["no-sandbox"] : []),
  ];
  return [program, ...flags.map((flag) => `--${flag}`)];
}

async function overHttp(args: string[]) {
  const server = spawn(process.execPath, [...args, "--host", "127.0.0.1", "--port", "0"]);
  const [line] = await once(createInterface({ input: server.stderr }), "line");
  const mcp = await connectMcp(new StreamableHTTPClientTransport(new URL("/mcp", /http\S+/.exec(line)![0])));
  async function close() {
    await mcp.close();
    server.kill();
    await once(server, "exit");
  }
  return { ...mcp, pid: server.pid!, close };
}

export async function startPlaywright(
  transport: "stdio" | "http" = "stdio",
): Promise<Browser & { mcp: Mcp }> {
  const folder = await scratchFolder();
  const args = await tunedArguments(folder);
  const mcp = await (transport === "http" ? overHttp(args) : startMcp([process.execPath, ...args]));
  const look = () => mcp.text("browser_snapshot");
  return {
    name: "Playwright MCP",
    mcp,
    pid: () => mcp.pid,
    open: (url) => mcp.call("browser_navigate", { url }).then(look),
    look,
    lookAtAll: look,
    click: (target) => mcp.call("browser_click", { target }).then(look),
    fill: (target, text) => mcp.call("browser_type", { target, text }),
    async evaluate(expression) {
      const reply = await mcp.text("browser_evaluate", { function: `() => (${expression})` });
      return JSON.parse(/### Result\n([^]*?)(?:\n###|$)/.exec(reply)![1]!);
    },
    tamper: (expression) => mcp.call("browser_evaluate", { function: `() => (${expression})` }),
    screenshot: async () => (await mcp.call("browser_take_screenshot", { scale: "css" })).image,
    async stop() {
      await mcp.call("browser_close");
      await mcp.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
