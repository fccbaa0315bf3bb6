import { readFile } from "node:fs/promises";
import { builtFile } from "../../core/built-file.ts";
import type { Deadline } from "../../core/deadline.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Reader } from "./reader-api.ts";

let bundle: Promise<string> | undefined;

/** The bundle goes along with each call, so other pages pay nothing, and none can swap it for its own. */
export async function callReader<Name extends keyof Reader>(
  tab: Tab,
  name: Name,
  args: Parameters<Reader[Name]>,
  deadline: Deadline,
): Promise<Awaited<ReturnType<Reader[Name]>>> {
  bundle ??= readFile(builtFile("reader.js"), "utf8");
  const call = `atlReader.${name}(${args.map((argument) => JSON.stringify(argument)).join()})`;
  const value = await tab.evaluate(`(() => { ${await bundle}; return ${call}; })()`, deadline);
  return value as Awaited<ReturnType<Reader[Name]>>;
}
