import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

type Params = Record<string, unknown>;

/** By convention these parameters name files: `path`, `paths`, `savePath` and the like. */
export function namesFiles(param: string): boolean {
  return /^paths?$|Paths?$/.test(param);
}

/** No shell has expanded the `~` of a path that comes from a batch, a flow or an MCP call. */
export function absolutePath(path: string, folder: string): string {
  if (path === "" || isAbsolute(path)) return path;
  return /^~(?:\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path);
}

function localised(name: string, value: unknown, folder: string): unknown {
  if (Array.isArray(value) && (namesFiles(name) || name === "commands"))
    return value.map((item) => localised(name, item, folder));
  if (namesFiles(name) && typeof value === "string") return absolutePath(value, folder);
  const step = value as { params?: Params } | undefined;
  if (name === "commands" && step?.params) return { ...step, params: withAbsolutePaths(step.params, folder) };
  return value;
}

/** The server would take a relative path from its own folder, which is seldom the caller's. */
export function withAbsolutePaths(params: object, folder: string): Params {
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => [name, localised(name, value, folder)]),
  );
}
