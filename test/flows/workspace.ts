import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { dirname, join } from "node:path";
import { SaxesParser } from "saxes";
import { onTestFinished } from "vitest";
import { atlBin, scratchFolder } from "../support/atl.ts";
import type { TestSite } from "../support/site.ts";

export const flow = (...steps: string[]) =>
  ["version: 1", "steps:", ...steps.map((step) => `  - ${step}`), ""].join("\n");

/** A page that answers only once this many callers wait for it together. */
export function meetingPoint(site: TestSite, count: number) {
  const waiting: ServerResponse[] = [];
  return site.route(`/meet-${count}`, (_request, response) => {
    if (waiting.push(response) < count) return;
    for (const one of waiting.splice(0)) one.writeHead(200, { "content-type": "text/html" }).end("Met");
  });
}

/** The test cases of a JUnit report, as a strict XML parser reads them. */
function casesIn(xml: string) {
  const cases: { name: string; tags: string[]; text: string }[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    if (name === "testcase") cases.push({ name: attributes.name as string, tags: [], text: "" });
    else cases.at(-1)?.tags.push(name);
  });
  parser.on("text", (text) => cases.length > 0 && (cases.at(-1)!.text += text));
  parser.write(xml).close();
  return cases;
}

/** A folder of flows for one test, in which `atl` runs with this environment. */
export async function workspace(
  files: Record<string, string | Uint8Array>,
  env: Record<string, string> = {},
) {
  const folder = await scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const read = (name: string) => readFile(join(folder, name), "utf8");

  async function write(name: string, content: string | Uint8Array) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }

  function launch(program: string, args: string[], moreEnv: Record<string, string> = {}) {
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...process.env, ATL_HOME: join(folder, ".home"), ...env, ...moreEnv },
    });
    onTestFinished(() => void child.kill());
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (chunk) => child.emit("output", (output += chunk)));
    }
    const done = once(child, "close").then(([code]) => ({ code, output }));
    async function printed(pattern: RegExp) {
      while (!pattern.test(output)) {
        const ended = await Promise.race([once(child, "output").then(() => false), done]);
        if (ended && !pattern.test(output)) throw new Error(`It ended without ${pattern}:\n${output}`);
      }
    }
    return { child, done, printed };
  }

  const start = (args: string[], moreEnv = {}) => launch(process.execPath, [atlBin, ...args], moreEnv);

  /** Runs `atl record` while `act` sends commands. */
  async function record(act: () => Promise<unknown>) {
    const recorder = start(["record", "recorded.yaml"]);
    await recorder.printed(/Recording to/);
    await act();
    recorder.child.kill("SIGINT");
    return { ...(await recorder.done), yaml: await read("recorded.yaml") };
  }

  for (const [name, content] of Object.entries(files)) await write(name, content);
  return {
    folder,
    read,
    write,
    launch,
    start,
    record,
    atl: (args: string[], moreEnv = {}) => start(args, moreEnv).done,
    cases: async (out = "atl-report") => casesIn(await read(`${out}/junit.xml`)),
  };
}
