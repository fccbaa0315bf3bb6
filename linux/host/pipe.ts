import Gio from "gi://Gio";
import GLib from "gi://GLib";
import type { HostMessage, HostOptions } from "../messages.ts";

export const options = JSON.parse(ARGV[0] ?? "") as HostOptions;

const output = new Gio.UnixOutputStream({ fd: 1 });

export function linesOf(fd: number): Gio.DataInputStream {
  return new Gio.DataInputStream({ base_stream: new Gio.UnixInputStream({ fd }) });
}

export function tell(message: HostMessage): void {
  try {
    output.write_all(`${JSON.stringify(message)}\n`, null);
  } catch {
    // ATL is gone, which the reader is about to find.
  }
}

/** Calls `onEnd` when ATL closes the pipe, as it does even when it is killed. */
export function listen(onLine: (line: string) => void, onEnd: () => void, input = linesOf(0)): void {
  input.read_line_async(GLib.PRIORITY_DEFAULT, null, (_stream, result) => {
    let line: string | null;
    try {
      [line] = input.read_line_finish_utf8(result);
    } catch {
      line = null;
    }
    if (line === null) return onEnd();
    onLine(line);
    listen(onLine, onEnd, input);
  });
}
