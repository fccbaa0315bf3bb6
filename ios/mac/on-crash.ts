import { spawn } from "node:child_process";

/** Fixed scripts. What varies reaches them as `$1`, so the shell never reads it as code. */
const cleanUps = {
  terminateApp: 'xcrun simctl terminate "$1" "$2"',
  deleteSimulator: 'xcrun simctl shutdown "$1"; xcrun simctl delete "$1"',
  // Whatever writes there is being ended meanwhile.
  removeFolder: 'sleep 3; rm -rf -- "$1"',
};

/**
 * Has a clean-up run if ATL ends without calling the returned function, even by `kill -9`:
 * a shell in a session of its own waits on a pipe, which the system closes when ATL is gone.
 */
export function onCrash(cleanUp: keyof typeof cleanUps, ...args: string[]): () => void {
  const watcher = spawn(
    "/bin/sh",
    ["-c", `read -r _ && exit; ${cleanUps[cleanUp]}`, "atl-clean-up", ...args],
    {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    },
  );
  watcher.on("error", () => {}).unref();
  watcher.stdin.on("error", () => {});
  return () => void watcher.stdin.end("\n");
}
