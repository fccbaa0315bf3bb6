import { readdirSync } from "node:fs";
import { megabytesOf, processTree, procFile } from "../test/linux/processes.ts";

/** A process and all its descendants. */
export const familyOf = (root: number) => processTree(root).map(({ pid }) => pid);

/** Proportional set size, in MB. */
export const pssOf = (pids: number[]) => pids.reduce((sum, pid) => sum + megabytesOf(pid), 0);

/** The CPU time, in ms, that each thread of these processes has used, with its process's name and its own. */
export function threadTimes(pids: number[]) {
  return pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((id) => ({
      id,
      name: `${procFile(pid, "comm").trim()}/${procFile(pid, `task/${id}/comm`).trim()}`,
      ms: Number(procFile(pid, `task/${id}/schedstat`).split(" ")[0]) / 1e6,
    })),
  );
}
