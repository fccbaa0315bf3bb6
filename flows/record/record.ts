import { randomUUID } from "node:crypto";
import type { Atl } from "../../client/types.ts";
import { writeAtomically } from "../../core/files.ts";
import { withoutUrlPasswords } from "../../core/urls.ts";
import type { Recording, Start } from "./recording.ts";

export async function startOf({ browser, native }: Atl): Promise<Start> {
  const [tabs, app] = await Promise.all([browser.send("listTabs"), native.send("appState")]);
  const open = tabs.success ? (tabs.result.tabs as { tabId: string; url: string; active: boolean }[]) : [];
  const tab = open.find(({ active }) => active);
  return {
    tabId: tab?.tabId,
    url: tab && /^https?:/.test(tab.url) ? withoutUrlPasswords(tab.url) : undefined,
    bundleId: app.success && app.result.mode === "native" ? String(app.result.bundleId) : undefined,
  };
}

export interface RecordOptions {
  path: string;
  /** Ends the recording. */
  signal: AbortSignal;
  onReady: () => void;
}

const lastEventsMs = 5000;

/** Records until the signal or the server's end. The file is whole after every step. */
export async function record(
  atl: Atl,
  recording: Recording,
  { path, signal, onReady }: RecordOptions,
): Promise<void> {
  const events = await atl.browser.events();
  // Events may still be on their way at the signal. This command's own event comes after them all.
  const marker = randomUUID();
  function finish(): void {
    void atl.browser.send("tasks", { agent: marker }, { signal: AbortSignal.timeout(lastEventsMs) });
    setTimeout(() => events.close(), lastEventsMs).unref();
  }
  if (signal.aborted) finish();
  signal.addEventListener("abort", finish);
  onReady();
  try {
    for await (const event of events) {
      if (event.type === "command" && event.agent === marker) return;
      const before = recording.length;
      recording.add(event);
      if (recording.length > before) await writeAtomically(path, recording.toYaml());
    }
  } finally {
    events.close();
  }
}
