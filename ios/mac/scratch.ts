import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AtlError, messageOf } from "../../core/errors.ts";
import { onCrash } from "./on-crash.ts";

export interface Scratch {
  path: string;
  remove(): Promise<void>;
}

/** A private folder that does not outlive ATL. */
export async function makeScratch(): Promise<Scratch> {
  const path = await mkdtemp(join(tmpdir(), "atl-")).catch((error: unknown) => {
    throw new AtlError(
      "file_error",
      `Could not make a temporary folder: ${messageOf(error)}.`,
      "Check TMPDIR and the free space.",
    );
  });
  const dismiss = onCrash("removeFolder", path);
  // If it cannot be removed now, the clean-up tries again when ATL ends.
  return { path, remove: () => rm(path, { recursive: true, force: true }).then(dismiss, () => {}) };
}
