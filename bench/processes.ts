import { readdirSync, readFileSync } from "node:fs";

/** Empty for a process that has just ended. */
function procFile(pid: number, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** A process and all its descendants. */
export function familyOf(root: number) {
  const parents = readdirSync("/proc")
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, parent: Number(/^PPid:\s*(\d+)/m.exec(procFile(pid, "status"))?.[1]) }));
  const family = [root];
  for (const member of family)
    family.push(...parents.filter(({ parent }) => parent === member).map(({ pid }) => pid));
  return family;
}

/** Proportional set size, in MB. */
export function pssOf(pids: number[]) {
  const kilobytes = pids.map((pid) => Number(/^Pss:\s*(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0));
  return kilobytes.reduce((sum, size) => sum + size, 0) / 1024;
}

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
