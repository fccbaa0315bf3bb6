import { readFile } from "node:fs/promises";
import { builtFile } from "../../core/built-file.ts";
import type { Deadline } from "../../core/deadline.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Reader } from "./reader-api.ts";

let bundle: Promise<string> | undefined;

/**
 * An expression for one function of the reader bundle. The bundle goes along with each call, so
 * pages that are never read pay nothing, and none can swap it for its own.
 */
export async function readerFunction(name: keyof Reader | "extract"): Promise<string> {
  bundle ??= readFile(builtFile("content.js"), "utf8");
  // As it loads, Turndown tries out any DOMParser, which a page with Trusted Types reports as a violation.
  return `((kept) => { DOMParser = undefined; try { ${await bundle}; return atlContent.${name}; } finally { DOMParser = kept; } })(DOMParser)`;
}

export async function callReader<Name extends keyof Reader>(
  tab: Tab,
  name: Name,
  args: Parameters<Reader[Name]>,
  deadline: Deadline,
): Promise<Awaited<ReturnType<Reader[Name]>>> {
  const call = `${await readerFunction(name)}(${args.map((argument) => JSON.stringify(argument)).join()})`;
  return (await tab.evaluate(call, deadline)) as Awaited<ReturnType<Reader[Name]>>;
}
