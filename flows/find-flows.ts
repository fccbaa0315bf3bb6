import { readdir, stat } from "node:fs/promises";
import { join, normalize } from "node:path";
import { AtlError } from "../core/errors.ts";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** Names that start with `_` are parts to include, not flows to run. */
async function flowsUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const found = entries
    .filter(({ name }) => !/^[_.]|^node_modules$/.test(name))
    .map(async (entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? flowsUnder(path) : /\.ya?ml$/i.test(entry.name) ? [path] : [];
    });
  return (await Promise.all(found)).flat().sort();
}

/** The files named, and the flows under the folders named, each once. */
export async function findFlows(paths: string[]): Promise<string[]> {
  const found = paths.map(async (path) => {
    if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [normalize(path)];
    const flows = await flowsUnder(path).catch((error: Error) => {
      throw new AtlError("file_error", `Could not list ${path}: ${error.message}.`, "Check its permissions.");
    });
    if (flows.length > 0) return flows;
    throw new AtlError(
      "not_found",
      `There is no flow under ${path}.`,
      "A flow's name ends in .yaml or .yml.",
    );
  });
  return [...new Set((await Promise.all(found)).flat())];
}

/** Shards go by file name, so machines that list the files in different orders still agree. */
export function shardOf<Item extends { file: string }>(items: Item[], { index, count }: Shard): Item[] {
  const sorted = items.toSorted((a, b) => (a.file < b.file ? -1 : 1));
  return sorted.filter((_item, position) => position % count === index - 1);
}
