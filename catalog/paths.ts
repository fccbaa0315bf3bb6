import { resolve } from "node:path";

type Params = Record<string, unknown>;

/** By convention these parameters name files: `path`, `paths`, `savePath` and the like. */
export function namesFiles(param: string): boolean {
  return /^paths?$|Paths?$/.test(param);
}

function absolute(value: unknown, folder: string): unknown {
  if (Array.isArray(value)) return value.map((path) => absolute(path, folder));
  return typeof value === "string" && value !== "" ? resolve(folder, value) : value;
}

/** The server would take a relative path from its own folder, which is seldom the caller's. */
export function withAbsolutePaths(params: Params, folder: string): Params {
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => [name, namesFiles(name) ? absolute(value, folder) : value]),
  );
}
