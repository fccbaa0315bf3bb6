import { readFileSync } from "node:fs";
import { chmod, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";
import { scratchFolder } from "../../test/support/atl.ts";
import { chromiumFlags, phone, type Browser } from "./browser.ts";
import { startMcp } from "./mcp.ts";
import { shellTool } from "./shell.ts";

/** The native program, which a global install runs directly; its Node wrapper would add 40 ms to each call. */
const program = fileURLToPath(
  new URL(`../node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`, import.meta.url),
);

export const snapshot = "snapshot -i -c";

export async function startAgentBrowser() {
  await chmod(program, 0o755);
  const folder = await scratchFolder();
  const env = {
    HOME: folder,
    AGENT_BROWSER_SOCKET_DIR: folder,
    AGENT_BROWSER_EXECUTABLE_PATH: await which("chromium"),
    AGENT_BROWSER_NO_VERSION_CHECK: "1",
    AGENT_BROWSER_ARGS: chromiumFlags.join("\n"),
  };
  const cli = shellTool("agent-browser", [program], env);
  const { run } = cli;
  await run(["set", "viewport", String(phone.width), String(phone.height)]);
  const look = () => run(snapshot.split(" "));
  const browser: Browser = {
    name: "agent-browser",
    pid: () => Number(readFileSync(join(folder, "default.pid"), "utf8")),
    open: (url) => run(["batch", "--bail", `open ${url}`, snapshot]),
    look,
    lookAtAll: look,
    click: (selector) => run(["batch", "--bail", `click "${selector}"`, snapshot]),
    fill: (selector, value) => run(["fill", selector, value]),
    evaluate: async (expression) => JSON.parse(await run(["eval", expression])),
    tamper: (expression) => run(["eval", expression]),
    async screenshot() {
      const path = join(folder, "shot.png");
      await run(["screenshot", path]);
      return readFile(path);
    },
    async stop() {
      await run(["close"]);
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return { ...browser, cli, overMcp: () => startMcp([program, "mcp", "--tools", "all"], env) };
}
