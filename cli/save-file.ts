import { randomBytes } from "node:crypto";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { writeAtomically } from "../core/files.ts";

/** Gives the absolute path. With no `out`, the file is a new one in the temporary folder. */
export async function saveFile(data: Buffer, extension: string, out?: string): Promise<string> {
  const path = resolve(out ?? join(tmpdir(), `atl-${randomBytes(4).toString("hex")}.${extension}`));
  await writeAtomically(path, data);
  return path;
}
