import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** What a running server leaves, readable by its owner only, for the CLI and the viewer to find. */
export interface ServerRecord {
  pid: number;
  url: string;
  nativeUrl: string;
  /** For `/answer` and `/shutdown`. No command gives it out. */
  key: string;
  token?: string;
}

export function atlHome(): string {
  return resolve(process.env.ATL_HOME || join(homedir(), ".atl"));
}

export function serversFolder(home: string): string {
  return join(home, "servers");
}

/** `port` is the browser port. */
export function serverRecordPath(home: string, port: number | string): string {
  return join(serversFolder(home), `${port}.json`);
}
