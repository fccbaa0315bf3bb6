import { randomBytes } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { absolutePath } from "../catalog/paths.ts";
import { writeAtomically } from "../core/files.ts";

/** Gives the absolute path. With no `out`, the file is a new one in the temporary folder. */
export async function saveFile(data: Buffer, extension: string, out?: string): Promise<string> {
  const path = absolutePath(out || join(tmpdir(), `atl-${randomBytes(4).toString("hex")}.${extension}`), ".");
  await writeAtomically(path, data);
  return path;
}
