import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Endpoint } from "../client/address.ts";
import { requestJson } from "../client/http.ts";
import { builtFile } from "../core/built-file.ts";
import { AtlError } from "../core/errors.ts";
import { atlHome, serversFolder } from "../core/server-record.ts";
import type { Located } from "./locate.ts";

const startLimitMs = 30_000;
const pollMs = 15;

/** A server that has its port but is still loading holds the request until it can answer. */
export function answers(endpoint: Endpoint): Promise<boolean> {
  return requestJson(endpoint, "/ping", { signal: AbortSignal.timeout(startLimitMs) }).then(
    ({ status }) => status === "ok",
    () => false,
  );
}

/** Polls, as another process's start or end gives us no event. False when the time is up. */
export async function until(condition: () => Promise<boolean> | boolean, limitMs: number): Promise<boolean> {
  for (const endsAt = performance.now() + limitMs; performance.now() < endsAt; await pause(pollMs)) {
    if (await condition()) return true;
  }
  return false;
}

/**
 * Starts `atl serve` on the located ports, detached. Racing callers need no lock: one server gets the
 * browser port, the others exit, and every caller waits for the one that got it.
 */
async function startInBackground({ browser, native, localPort = "" }: Located): Promise<void> {
  const folder = serversFolder(atlHome());
  const logPath = join(folder, `${localPort}.log`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const log = openSync(logPath, "a", 0o600);
  const logStart = statSync(logPath).size;
  const host = new URL(browser.url).hostname === "[::1]" ? ["--host", "::1"] : [];
  const ports = ["--port", localPort, "--native-port", native.localPort ?? "0"];
  const server = spawn(process.execPath, [builtFile("atl.js"), "serve", ...ports, ...host], {
    cwd: atlHome(),
    detached: true,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  server.unref();
  // A first start on a Mac builds the runner, and a person should know where to look meanwhile.
  if (process.stderr.isTTY) console.error(`Starting ATL; \`atl stop\` ends it. Its log is ${logPath}.`);

  let ended = false;
  server.on("exit", () => (ended = true)).on("error", () => (ended = true));
  await until(async () => ended || (await answers(browser)), startLimitMs);
  if ((await answers(browser)) && (await until(() => answers(native), 5000))) return;
  const said = readFileSync(logPath).subarray(logStart).toString().trim().slice(-1000);
  throw new AtlError(
    "setup_failed",
    `ATL did not start in the background.\n${said}`.trim(),
    `Its log is ${logPath}. Try \`atl doctor\`, or \`atl serve\`.`,
  );
}

/** Only a server on this machine can be started. */
export async function startIfAbsent(located: Located): Promise<void> {
  if (located.localPort && !(await answers(located.browser))) await startInBackground(located);
}
