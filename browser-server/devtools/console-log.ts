import { interruptionMark } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import { BoundedLog, keptStart } from "./bounded-log.ts";
import { consoleText } from "./console-text.ts";
import type { ConsoleMessage } from "./protocol.ts";

export interface ConsoleEntry {
  id: number;
  level: ConsoleMessage["level"];
  /** `console`, `exception`, or WebKit's name for its own messages, such as `network`. */
  source: string;
  text: string;
  url?: string;
  line?: number;
  stack?: string[];
  count: number;
  time: number;
}

const maxEntries = 1000;
const maxChars = 2_000_000;
const maxTextChars = 10_000;
const maxUrlChars = 500;
const maxStackFrames = 10;
const releaseEvery = 100;

function sourceOf({ source, level }: ConsoleMessage): string {
  if (source === "console-api") return "console";
  return source === "javascript" && level === "error" ? "exception" : source;
}

function stackOf({ level, type, stackTrace }: ConsoleMessage): string[] | undefined {
  if (level !== "error" && type !== "trace") return undefined;
  const frames = (stackTrace?.callFrames ?? [])
    .filter(({ url }) => /^\w+:/.test(url))
    .slice(0, maxStackFrames);
  const lines = frames.map(
    (frame) => `${frame.functionName}@${frame.url}:${frame.lineNumber}:${frame.columnNumber}`,
  );
  return lines.length > 0 ? lines.map((line) => keptStart(line, maxUrlChars)) : undefined;
}

/** A tab's console, across its navigations. */
export function recordConsole(tab: Tab): BoundedLog<ConsoleEntry> {
  const log = new BoundedLog<ConsoleEntry>(maxEntries, maxChars);
  let lastId = 0;
  let last: { entry: ConsoleEntry; countedBefore: number } | undefined;

  function add(entry: Omit<ConsoleEntry, "id" | "time">, countedBefore: number): void {
    last = { entry: { ...entry, id: ++lastId, time: Date.now() }, countedBefore };
    log.add(last.entry, entry.text.length + (entry.stack?.join().length ?? 0));
  }

  tab.on("target", (target) => target.post("Console.enable", {}));
  tab.onProtocol("Console.messageAdded", ({ message }, target) => {
    last = undefined;
    if (message.type === "endGroup" || message.type === "clear" || message.text.startsWith(interruptionMark))
      return;
    const entry = {
      level: message.level,
      source: sourceOf(message),
      text: keptStart(consoleText(message), maxTextChars),
      url: /^\w+:/.test(message.url ?? "") ? keptStart(message.url ?? "", maxUrlChars) : undefined,
      stack: stackOf(message),
      count: message.repeatCount ?? 1,
    };
    add({ ...entry, line: (entry.url && message.line) || undefined }, 0);
    // WebKit keeps every logged object alive for the inspector until it is told not to.
    if (lastId % releaseEvery === 0) target.post("Runtime.releaseObjectGroup", { objectGroup: "console" });
  });
  tab.onProtocol("Console.messageRepeatCountUpdated", ({ count }) => {
    if (!last) return;
    // A repeat is news to one who has cleared the log or read up to this entry, so it gets a new id.
    if (log.has(last.entry)) Object.assign(last.entry, { id: ++lastId, count: count - last.countedBefore });
    else add({ ...last.entry, count: 1 }, count - 1);
  });
  return log;
}
