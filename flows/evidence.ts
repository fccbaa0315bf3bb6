import type { PortName } from "../core/envelope.ts";
import type { Send } from "./device.ts";
import type { Evidence } from "./results.ts";

const timeout = 10;
const consoleLines = 50;

function consoleText(entries: unknown): string {
  return (entries as { level: string; text: string }[])
    .map(({ level, text }) => `[${level}] ${text}`)
    .join("\n");
}

export async function gatherEvidence(send: Send, on: PortName, signal: AbortSignal): Promise<Evidence> {
  const [picture, view, log] = await Promise.all([
    send(on, "screenshot", { format: "jpeg", timeout }, signal),
    send(on, "observe", { timeout }, signal),
    on === "browser" ? send(on, "console", { limit: consoleLines, timeout }, signal) : undefined,
  ]);
  return {
    screenshot: picture.success ? String(picture.result.data) : undefined,
    outline: view.success ? String(view.result.outline) : `Not read: ${view.error}`,
    console: log && (log.success ? consoleText(log.result.entries) : `Not read: ${log.error}`),
  };
}
