import { access, constants, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { AtlError, messageOf } from "../../core/errors.ts";
import { writeAtomically } from "../../core/files.ts";
import type { SuiteResult } from "../results.ts";
import { htmlReport } from "./html.ts";
import { junitReport } from "./junit.ts";

const writers = { "report.html": htmlReport, "junit.xml": junitReport };

/** So that CI cannot take an earlier run's reports for those of a run that never started. */
export async function removeReports(folder: string): Promise<void> {
  await Promise.allSettled(Object.keys(writers).map((name) => rm(join(folder, name))));
}

/** Fails before a long run if its reports would have nowhere to go. */
export async function prepareFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new AtlError("file_error", `No report can go in ${folder}: ${messageOf(error)}.`, "Change --out.");
  }
}

/** Gives the paths. */
export function writeReports(suite: SuiteResult, folder: string): Promise<string[]> {
  return Promise.all(
    Object.entries(writers).map(async ([name, report]) => {
      await writeAtomically(join(folder, name), report(suite));
      return join(folder, name);
    }),
  );
}
