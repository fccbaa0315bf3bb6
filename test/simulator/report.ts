import { appendFile, mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

export const reportFolder = resolve("atl-report/ios");

/** Adds to a file of the bundle. */
export async function keep(name: string, content: string | Buffer) {
  const path = join(reportFolder, name);
  await mkdir(dirname(path), { recursive: true });
  await appendFile(path, content);
}
