import { dirname, resolve } from "node:path";
import { namesFiles } from "../../catalog/paths.ts";
import type { Step } from "./flow.ts";
import type { Place } from "./mistakes.ts";
import { textsIn } from "./params.ts";
import { knownText } from "./variables.ts";

/** A path in a step is relative to the file that holds the step. */
export function folderOf({ at }: Step): string {
  return dirname(at.file);
}

/** The files that a step reads. The other commands that take a path may write to it. */
export function inputFilesOf(step: Step): { path: string; at: Place }[] {
  if (!["installApp", "upload", "paste", "addMedia", "importCookies"].includes(step.method)) return [];
  return [...step.params.entries]
    .flatMap(([name, value]) => (namesFiles(name) ? textsIn(value) : []))
    .flatMap(({ template, at }) => {
      const path = knownText(template);
      return path === undefined ? [] : [{ path: resolve(folderOf(step), path), at }];
    });
}

export function namesAnyFile({ params }: Step): boolean {
  return [...params.entries.keys()].some(namesFiles);
}
