import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import getPort from "get-port";
import { vi } from "vitest";
import { atlBin, startAtl } from "../support/atl.ts";

function selenium(args: string[]) {
  const jar = process.env.ATL_SELENIUM_JAR;
  if (!jar) throw new Error("Set ATL_SELENIUM_JAR to the path of a Selenium Server 4 jar.");
  const child = spawn("java", ["-jar", jar, ...args], {
    stdio: process.env.ATL_SELENIUM_LOG ? "inherit" : "ignore",
  });
  const exited = once(child, "exit");
  return () => (child.kill("SIGKILL"), exited);
}

/** A real Selenium hub on loopback. Its nodes are set up as the manual says. */
export async function startGrid() {
  const [port, publish, subscribe] = [await getPort(), await getPort(), await getPort()];
  const url = `http://127.0.0.1:${port}`;
  const bus = [
    "--publish-events",
    `tcp://127.0.0.1:${publish}`,
    "--subscribe-events",
    `tcp://127.0.0.1:${subscribe}`,
  ];
  const stops: (() => Promise<unknown>)[] = [
    selenium(["hub", "--host", "127.0.0.1", "--port", `${port}`, "--tracing", "false", ...bus]),
  ];

  async function addNode(name: string) {
    const atl = await startAtl({ args: ["--backend", "webkit", "--grid"] });
    stops.push(() => atl.stop());
    const nodePort = await getPort();
    const options = [
      "--hub",
      url,
      "--host",
      "127.0.0.1",
      "--port",
      `${nodePort}`,
      "--slots",
      "2",
      "--label",
      `node=${name}`,
    ];
    const { stdout } = await promisify(execFile)(process.execPath, [atlBin, "grid-config", ...options], {
      env: { ...process.env, ...atl.env },
    });
    const config = join(atl.home, "node.toml");
    await writeFile(config, stdout);
    const killRelay = selenium(["node", "--config", config, ...bus]);
    stops.push(killRelay);
    await vi.waitFor(
      async () => {
        const { nodes } = ((await (await fetch(`${url}/status`)).json()) as any).value;
        if (!nodes.some((node: any) => node.uri.endsWith(`:${nodePort}`) && node.availability === "UP"))
          throw new Error(`Node ${name} has not joined the Grid.`);
      },
      { timeout: 180_000, interval: 250 },
    );
    return { atl, killRelay };
  }

  return { url, addNode, stop: () => Promise.all(stops.map((stop) => stop())) };
}
