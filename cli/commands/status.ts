import { Command } from "commander";
import { portNames } from "../../catalog/spec.ts";
import { requestJson } from "../../client/http.ts";
import type { Status } from "../../client/index.ts";
import { AtlError } from "../../core/errors.ts";
import { answers, until } from "../background.ts";
import { locate } from "../locate.ts";

/** `atl serve & atl status --wait` gets here before the server listens. */
const listenLimitMs = 30_000;

function statusLine(port: string, url: string, { backend, device, ready, detail }: Status): string {
  const facts = [ready ? "ready" : "not ready", backend, device, detail];
  return `${port} ${url}: ${facts.filter(Boolean).join(", ")}`;
}

async function showStatus({ wait, json }: { wait: boolean; json: boolean }): Promise<void> {
  if (wait) await until(() => answers(locate().native), listenLimitMs);
  const located = locate();
  const [browser, native] = (await Promise.all(
    portNames.map((port) => requestJson(located[port], wait ? "/status?wait" : "/status")),
  )) as [Status, Status];
  const lines = [
    `ATL ${browser.version}, pid ${String(browser.pid)}${browser.stopped ? ", in an emergency stop" : ""}`,
    statusLine("browser", located.browser.url, browser),
    statusLine("native", located.native.url, native),
  ];
  console.log(json ? JSON.stringify({ browser, native }) : lines.join("\n"));
  const failed = [browser, native].find(({ ready, backend }) => !ready && backend !== "none");
  if (wait && failed)
    throw new AtlError("no_device", `The ${failed.backend} backend did not start.`, "Try `atl doctor`.");
}

export function statusCommand(): Command {
  return new Command("status")
    .option("--wait", "wait for start-up to end, and fail if a device did not come up", false)
    .option("--json", "print both servers' /status", false)
    .action(showStatus);
}
