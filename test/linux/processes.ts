import { readdirSync, readFileSync } from "node:fs";

/** Empty for a process that has just ended. */
export function procFile(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** A zombie has ended; only its parent has yet to hear of it. */
export const isRunning = (pid: number) => /^State:\s+[^Z\s]/m.test(procFile(pid, "status"));

/** A running process and all below it, each with its program's name. */
export function processTree(root: number): { pid: number; name: string }[] {
  const all = readdirSync("/proc").map(Number).filter(Boolean);
  const parents = new Map(
    all.map((pid) => [pid, Number(/^PPid:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1])]),
  );
  const below = (pid: number): number[] => [
    pid,
    ...all.filter((child) => parents.get(child) === pid).flatMap(below),
  ];
  return below(root)
    .filter(isRunning)
    .map((pid) => ({ pid, name: procFile(pid, "cmdline").split("\0")[0]!.split("/").at(-1)! }));
}

/** Signals the processes of that name below `root`, and gives how many there were. */
export function signalBelow(root: number, name: string, signal: NodeJS.Signals = "SIGKILL") {
  const found = processTree(root).filter((process) => process.name === name);
  for (const { pid } of found) if (isRunning(pid)) process.kill(pid, signal);
  return found.length;
}

export const environmentOf = (pid: number): Record<string, string> =>
  Object.fromEntries(
    procFile(pid, "environ")
      .split("\0")
      .map((entry) => entry.split("=")),
  );

/** Proportional set size, which counts shared pages once over all processes. */
export const megabytesOf = (pid: number) =>
  Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0) / 1024;

/** The environment in which SIGUSR2 closes ATL's inspector socket. */
export const cutsInspectorOnSignal = {
  NODE_OPTIONS: `--import=${new URL("cut-inspector.js", import.meta.url).href}`,
};
